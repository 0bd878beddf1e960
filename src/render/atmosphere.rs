//! The atmosphere of Hillaire 2020, as four small tables: what the air lets through, what it scatters many times
//! over, the sky, and the air between the eye and the land. `shaders/render/sky/` has the model.
//!
//! The sky is worked out at the land's altitude and not the eye's, so only the last table changes as the eye moves.

use wgpu::TextureFormat::Rgba16Float;

use super::heavens::Daylight;
use crate::gpu::{Bindings, Buffer, Commands, Gpu, Texture};

/// As in `shaders/render/sky/tables.wgsl`.
const SLICES: u32 = 16;

pub(super) struct Atmosphere {
    transmittance: Texture,
    scattering: Texture,
    dome: Texture,
    aerial: Texture,
    skylight: Buffer,
    made_for: Option<Daylight>,
}

impl Atmosphere {
    pub fn new(gpu: &Gpu) -> Self {
        // Each side is a multiple of a workgroup's, so the kernels need no bounds.
        let table = |size| Texture::new(gpu, "atmosphere", size, Rgba16Float);
        Self {
            transmittance: table([256, 48]),
            scattering: table([64, 16]),
            dome: table([192, 64]),
            aerial: table([48, 32 * SLICES]),
            skylight: Buffer::zeroed(gpu, "skylight", size_of::<[[f32; 4]; 3]>()),
            made_for: None,
        }
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        (bindings.texture("transmittance", &self.transmittance).texture("scattering", &self.scattering))
            .texture("dome", &self.dome)
            .texture("mirrored_sky", &self.dome)
            .texture("aerial", &self.aerial)
            .buffer("skylight", &self.skylight)
    }

    /// Fills the first two tables, which are all that a view from space needs. Returns what they were last made for.
    pub fn refresh_air(&mut self, commands: &mut Commands, scene: &Bindings, daylight: &Daylight) -> Option<Daylight> {
        let last = self.made_for.replace(*daylight);
        if last.is_none_or(|last| last.turbidity != daylight.turbidity) {
            for (kernel, table) in
                [("render/sky/transmittance", &self.transmittance), ("render/sky/scattering", &self.scattering)]
            {
                commands.run(kernel, table.size(), &scene.clone().texture("table", table));
            }
        }
        last
    }

    /// `scene` binds these tables, the view and `daylight`.
    pub fn refresh(&mut self, commands: &mut Commands, scene: &Bindings, daylight: &Daylight) {
        let filling = |table: &Texture| scene.clone().texture("table", table);
        let last = self.refresh_air(commands, scene, daylight);
        if last.is_none_or(|last| Daylight { gain: daylight.gain, ..last } != *daylight) {
            commands.run("render/sky/dome", self.dome.size(), &filling(&self.dome));
            commands.run("render/sky/skylight", [1, 1], scene);
        }
        let [columns, rows] = self.aerial.size();
        commands.run("render/sky/aerial", [columns, rows / SLICES], &filling(&self.aerial));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::SkySettings;

    #[test]
    fn the_air_overhead_lets_through_what_its_columns_of_gas_and_dust_allow() {
        let (gpu, daylight) =
            (Gpu::for_tests(), Daylight::new(&SkySettings { haze: 0.0, ..Default::default() }, 0.0, 0.0));
        let table = Atmosphere::new(&gpu).transmittance;
        let mut commands = Commands::new(&gpu);
        let bindings = Bindings::new().constants("daylight", &daylight).texture("table", &table);
        commands.run("render/sky/transmittance", table.size(), &bindings);
        commands.submit().unwrap();
        let overhead = table.read::<[u16; 4]>(&gpu).unwrap()[255].map(|bits| half::f16::from_bits(bits).to_f32());
        // Each coefficient times its layer's thickness, in kilometres.
        for (found, [air, ozone]) in
            overhead.into_iter().zip([[5.8e-3, 1.55e-3], [13.56e-3, 2.5e-3], [33.1e-3, 0.11e-3]])
        {
            let depth: f32 = 8.0 * air + 15.0 * ozone + 1.2 * 4.44e-3;
            assert!((found.ln() / depth + 1.0).abs() < 0.03, "{found} against {}", (-depth).exp());
        }
    }
}
