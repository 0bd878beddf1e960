//! From tone-mapped frames to a finished picture. A view that changes gets temporal anti-aliasing, with upscaling. One
//! that stays the same gets the plain mean of its jittered frames, and so converges to the supersampled picture.

use glam::{DMat4, Vec2, Vec3};
use wgpu::TextureFormat::Rgba8Unorm;

use super::Shot;
use super::frame::HDR_FORMAT;
use crate::gpu::{Bindings, Commands, Gpu, PingPong, Texture, shader_struct};
use crate::terrain::Terrain;

/// The jitter of a live picture repeats after this many frames.
const JITTER_PERIOD: u32 = 64;

shader_struct!("render/post/resolve", ResolveStep);
shader_struct!("render/post/temporal", TemporalStep);

/// One of the frames that are averaged in time.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Sample {
    /// It selects the noise of dithers and ray marches.
    pub number: u32,
    /// The offset from each pixel's centre, in drawn pixels to the right and down.
    pub jitter: Vec2,
}

impl Sample {
    /// Four samples on a rotated grid.
    pub(super) fn rotated_grid() -> impl Iterator<Item = Self> {
        let eighths = [[-1.0, -3.0], [3.0, -1.0], [1.0, 3.0], [-3.0, 1.0]];
        (0..).zip(eighths).map(|(number, eighths)| Self { number, jitter: Vec2::from(eighths) / 8.0 })
    }

    /// A point of Halton's sequence in bases 2 and 3, any run of which covers the pixel evenly.
    fn halton(number: u32) -> Self {
        let radical_inverse = |base: u32| {
            let digits = std::iter::successors(Some(number + 1), |rest| (*rest >= base).then(|| rest / base));
            digits.zip(1..).map(|(rest, place)| (rest % base) as f32 / base.pow(place) as f32).sum::<f32>()
        };
        Self { number, jitter: Vec2::new(radical_inverse(2), radical_inverse(3)) - 0.5 }
    }
}

/// A finished picture, and the linear colours that later frames are blended with.
pub(super) struct Output {
    /// In sRGB, as egui and PNG expect.
    pub picture: Texture,
    /// It is one texel if no frames are blended.
    pub history: PingPong,
    /// The frames that temporal anti-aliasing has taken in.
    frames: u32,
    /// The eye and the view-projection matrix of the last of those.
    last_view: Option<(Vec3, DMat4)>,
}

impl Output {
    pub fn new(gpu: &Gpu, size: [u32; 2], keeps_history: bool) -> Self {
        Self {
            picture: Texture::new(gpu, "picture", size, Rgba8Unorm),
            history: PingPong::new(gpu, "history", if keeps_history { size } else { [1; 2] }, HDR_FORMAT),
            frames: 0,
            last_view: None,
        }
    }

    pub fn suits(&self, size: [u32; 2], keeps_history: bool) -> bool {
        self.picture.size() == size && self.history.size() == if keeps_history { size } else { [1; 2] }
    }

    /// Whether the history holds a frame of temporal anti-aliasing.
    pub fn has_past(&self) -> bool {
        self.last_view.is_some()
    }

    pub fn next_sample(&mut self) -> Sample {
        self.frames = (self.frames + 1) % JITTER_PERIOD;
        Sample::halton(self.frames)
    }

    /// Averages the supersampled `frame` down, and gives it a share `blend` of the picture. The history has the rest.
    pub fn resolve(&mut self, commands: &mut Commands, frame: &Texture, shot: &Shot, blend: f32) {
        let supersampling = shot.supersampling;
        let first_pixel = shot.tile_corner.map(|side| side / supersampling.cast_signed());
        let bindings = Bindings::new()
            .constants("resolve", &ResolveStep { first_pixel, supersampling, blend })
            .flag("IS_SUPERSAMPLED", supersampling > 1)
            .flag("KEEPS_HISTORY", self.history.size() == self.picture.size());
        self.run(commands, "render/post/resolve", frame, bindings);
    }

    /// Blends `frame`, which may be smaller than the picture, with the reprojected history. `globals` must bind its depth.
    pub fn reproject(
        &mut self,
        commands: &mut Commands,
        frame: &Texture,
        globals: &Bindings,
        shot: &Shot,
        terrain: &Terrain,
    ) {
        let (eye, to_clip) = (shot.camera.eye(), shot.camera.to_clip(terrain).as_dmat4());
        let reprojection = self.last_view.replace((eye, to_clip)).map_or(DMat4::ZERO, |(last_eye, last_to_clip)| {
            last_to_clip * DMat4::from_translation((eye - last_eye).as_dvec3()) * to_clip.inverse()
        });
        let step = TemporalStep {
            reprojection: reprojection.as_mat4().to_cols_array_2d(),
            jitter: shot.sample.jitter.into(),
            ..Default::default()
        };
        self.run(commands, "render/post/temporal", frame, globals.clone().constants("temporal", &step));
    }

    fn run(&mut self, commands: &mut Commands, kernel: &'static str, frame: &Texture, bindings: Bindings) {
        let bindings = bindings.texture("frame", frame).texture("picture", &self.picture);
        commands.run(kernel, self.picture.size(), &bindings.advance("history", &mut self.history));
    }
}
