//! The atmosphere of Hillaire 2020, as four small tables: what the air lets through, what it scatters many times
//! over, the sky, and the air between the eye and the land. `shaders/sky/` has the model.
//!
//! The sky is worked out at the land's altitude and not the eye's, so only the last table changes as the eye moves.

use wgpu::TextureFormat::Rgba16Float;

use super::heavens::Daylight;
use crate::gpu::{Bindings, Buffer, Commands, Gpu, Texture};

/// As in `shaders/sky/tables.wgsl`.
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
            .texture("aerial", &self.aerial)
            .buffer("skylight", &self.skylight)
    }

    /// `scene` binds these tables, the view and `daylight`.
    pub fn refresh(&mut self, commands: &mut Commands, scene: &Bindings, daylight: &Daylight) {
        let filling = |table: &Texture| scene.clone().texture("table", table);
        let last = self.made_for.replace(*daylight);
        if last.is_none_or(|last| last.turbidity != daylight.turbidity) {
            commands.run("sky/transmittance", self.transmittance.size(), &filling(&self.transmittance));
            commands.run("sky/scattering", self.scattering.size(), &filling(&self.scattering));
        }
        if last.is_none_or(|last| Daylight { gain: daylight.gain, ..last } != *daylight) {
            commands.run("sky/dome", self.dome.size(), &filling(&self.dome));
            commands.run("sky/skylight", [1, 1], scene);
        }
        let [columns, rows] = self.aerial.size();
        commands.run("sky/aerial", [columns, rows / SLICES], &filling(&self.aerial));
    }

    #[cfg(test)]
    pub fn transmittance(&self) -> &Texture {
        &self.transmittance
    }
}
