//! The window's pictures, each of which builds on those before it.

use super::antialiasing::Output;
use super::frame::reuse_or;
use super::tone_mapping::Look;
use super::{QualitySettings, Renderer, Shot};
use crate::error::Result;
use crate::gpu::{Commands, Texture};
use crate::world::World;

/// The fraction of the way to its new value that auto-exposure moves in a frame, while the picture moves and after.
const ADAPTATION_IN_MOTION: f32 = 0.08;
const ADAPTATION_AT_REST: f32 = 0.5;
/// Under temporal anti-aliasing, textures are filtered over this fraction of an output pixel.
const TEMPORAL_FOOTPRINT: f32 = 0.6;

impl Renderer {
    /// The times that an unchanged shot is to be drawn again, after which its picture has converged.
    pub(crate) fn repeats_to_converge(world: &World, quality: QualitySettings) -> u32 {
        // A planet has no depth to reproject by, and no edge that its shader does not smooth.
        if world.planet().is_some() { 0 } else { quality.samples - 1 }
    }

    /// Submits one frame with no anti-aliasing, and returns its picture without waiting for the GPU.
    pub(crate) fn draw(&mut self, world: &World, shot: &Shot, quality: QualitySettings) -> Result<&Texture> {
        let mut commands = Commands::new(&self.gpu);
        let drawn = self.draw_radiance(&mut commands, world, shot, quality)?;
        let look = Look::of(world, quality.is_detailed);
        self.meter(&mut commands, &drawn, shot, look, if shot.is_moving { ADAPTATION_IN_MOTION } else { 1.0 });
        let display = self.tone_map(&mut commands, &drawn, shot, look);
        self.output(shot.size, false).resolve(&mut commands, &display, shot, 1.0);
        self.finish(commands)
    }

    /// Submits the next frame of a live picture of `size`, which may be more than the shot's, and returns that picture
    /// without waiting for the GPU. `repeats` counts the frames since anything in it changed.
    pub(crate) fn draw_live(
        &mut self,
        world: &World,
        shot: &Shot,
        quality: QualitySettings,
        size: [u32; 2],
        repeats: u32,
    ) -> Result<&Texture> {
        if Self::repeats_to_converge(world, quality) == 0 {
            return self.draw(world, shot, quality);
        }
        let output = self.output(size, true);
        let is_converging = repeats > 0 && size == shot.size && output.has_past();
        let footprint_scale = TEMPORAL_FOOTPRINT * shot.size[1] as f32 / size[1] as f32;
        let shot = &Shot { sample: output.next_sample(), footprint_scale, ..*shot };

        let mut commands = Commands::new(&self.gpu);
        let drawn = self.draw_radiance(&mut commands, world, shot, quality)?;
        let look = Look::of(world, quality.is_detailed);
        self.meter(
            &mut commands,
            &drawn,
            shot,
            look,
            if shot.is_moving { ADAPTATION_IN_MOTION } else { ADAPTATION_AT_REST },
        );
        let display = self.tone_map(&mut commands, &drawn, shot, look);
        let output = self.output(size, true);
        if is_converging {
            // Later frames weigh more than earlier ones, so that what the moving picture left behind fades out.
            output.resolve(&mut commands, &display, shot, 2.0 / (repeats + 3) as f32);
        } else {
            output.reproject(&mut commands, &display, &drawn.globals, shot, world.terrain());
        }
        self.finish(commands)
    }

    pub(super) fn output(&mut self, size: [u32; 2], keeps_history: bool) -> &mut Output {
        let make = || Output::new(&self.gpu, size, keeps_history);
        reuse_or(&mut self.targets.output, |output| output.suits(size, keeps_history), make)
    }

    /// Submits the last commands of a frame, and returns the picture of the latest `output`.
    pub(super) fn finish(&mut self, commands: Commands) -> Result<&Texture> {
        // The caches count on these commands having run.
        commands.submit().inspect_err(|_| self.resources = None)?;
        Ok(&self.targets.output.as_ref().expect("a frame ends by writing its output").picture)
    }
}
