//! The atmosphere of Hillaire (2020), as four small lookup tables (LUTs): transmittance, multiple scattering, sky view
//! and aerial perspective. `shaders/render/sky/atmosphere.wgsl` gives the equations, symbols and units.
//!
//! The sky view is computed at the terrain's altitude and not at the eye's, so only the aerial perspective changes as
//! the eye moves.

use wgpu::TextureFormat::Rgba16Float;

use super::daylight::Daylight;
use super::view::View;
use crate::gpu::{Bindings, Buffer, Commands, Gpu, Texture};

/// The slices of distance in the aerial perspective LUT. It must match `shaders/render/sky/lookup.wgsl`.
const SLICES: u32 = 16;

/// The atmosphere's lookup tables, and the daylight that they were computed for.
pub(super) struct Atmosphere {
    transmittance: Texture,
    multiscattering: Texture,
    sky_view: Texture,
    aerial_perspective: Texture,
    skylight: Buffer,
    computed_for: Option<Daylight>,
    /// The kilometres over the lowest ground from which the aerial perspective was computed.
    eye_altitude: Option<f32>,
}

impl Atmosphere {
    pub fn new(gpu: &Gpu) -> Self {
        // Each side is a multiple of the workgroup's, so the kernels need no bounds checks.
        let table = |size| Texture::new(gpu, "atmosphere", size, Rgba16Float);
        Self {
            transmittance: table([256, 48]),
            multiscattering: table([64, 16]),
            sky_view: table([192, 64]),
            aerial_perspective: table([48, 32 * SLICES]),
            skylight: Buffer::zeroed(gpu, "skylight", size_of::<[[f32; 4]; 3]>()),
            computed_for: None,
            eye_altitude: None,
        }
    }

    /// Adds the lookup tables and the sky's irradiance to `bindings`. Water reflects `reflected_sky_lut`, which is the
    /// clear sky unless the clouds bind their own.
    pub fn bind(&self, bindings: Bindings) -> Bindings {
        (bindings
            .texture("transmittance_lut", &self.transmittance)
            .texture("multiscattering_lut", &self.multiscattering))
        .texture("sky_view_lut", &self.sky_view)
        .texture("reflected_sky_lut", &self.sky_view)
        .texture("aerial_lut", &self.aerial_perspective)
        .buffer("skylight", &self.skylight)
    }

    /// Updates the transmittance and multiple-scattering LUTs, which are all that a view from space needs. Returns the
    /// daylight of the previous update.
    pub fn refresh_medium_luts(
        &mut self,
        commands: &mut Commands,
        globals: &Bindings,
        daylight: &Daylight,
    ) -> Option<Daylight> {
        let last = self.computed_for.replace(*daylight);
        if last.is_none_or(|last| last.turbidity != daylight.turbidity) {
            for (kernel, table) in [
                ("render/sky/transmittance_lut", &self.transmittance),
                ("render/sky/multiscattering_lut", &self.multiscattering),
            ] {
                commands.run(kernel, table.size(), &globals.clone().texture("output_lut", table));
            }
        }
        last
    }

    /// Updates every LUT that is out of date. `globals` must bind the LUTs, `view` and `daylight`.
    pub fn refresh(&mut self, commands: &mut Commands, globals: &Bindings, daylight: &Daylight, view: &View) {
        let writing_to = |table: &Texture| globals.clone().texture("output_lut", table);
        let last = self.refresh_medium_luts(commands, globals, daylight);
        // The exposure's `gain` is applied in tone mapping, so a change in that alone needs no new sky.
        let is_new_sky = last.is_none_or(|last| Daylight { gain: daylight.gain, ..last } != *daylight);
        if is_new_sky {
            commands.run("render/sky/sky_view_lut", self.sky_view.size(), &writing_to(&self.sky_view));
            commands.run("render/sky/irradiance", [1, 1], globals);
        }
        let eye_altitude = (view.eye[1] - view.min_height) * view.air_km_per_metre;
        if self.eye_altitude.replace(eye_altitude) != Some(eye_altitude) || is_new_sky {
            let [columns, rows] = self.aerial_perspective.size();
            commands.run("render/sky/aerial_lut", [columns, rows / SLICES], &writing_to(&self.aerial_perspective));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::SkySettings;

    #[test]
    fn the_air_overhead_lets_through_what_its_columns_of_gas_and_dust_allow() {
        let gpu = Gpu::for_tests();
        let daylight = Daylight::new(&SkySettings { haze: 0.0, ..Default::default() }, 0.0, 0.0);
        let table = Atmosphere::new(&gpu).transmittance;
        let mut commands = Commands::new(&gpu);
        let bindings = Bindings::new().constants("daylight", &daylight).texture("output_lut", &table);
        commands.run("render/sky/transmittance_lut", table.size(), &bindings);
        commands.submit().unwrap();
        // The first row is the lowest altitude, and its last texel looks straight up.
        let overhead = table.read::<[u16; 4]>(&gpu).unwrap()[255].map(|bits| half::f16::from_bits(bits).to_f32());
        // The optical depth is each coefficient per kilometre times its layer's equivalent thickness: 8 km of air, 15
        // km of ozone and 1.2 km of aerosols.
        for (found, [air, ozone]) in
            overhead.into_iter().zip([[5.8e-3, 1.55e-3], [13.56e-3, 2.5e-3], [33.1e-3, 0.11e-3]])
        {
            let depth: f32 = 8.0 * air + 15.0 * ozone + 1.2 * 4.44e-3;
            assert!((found.ln() / depth + 1.0).abs() < 0.03, "{found} against {}", (-depth).exp());
        }
    }
}
