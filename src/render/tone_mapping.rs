//! From a frame's radiance to display colours: bloom, auto-exposure, grading and the tone curve.

use glam::{UVec2, Vec3};

use super::Shot;
use super::frame::{Frame, HDR_FORMAT};
use crate::gpu::{Bindings, Buffer, Commands, Gpu, Texture, shader_struct};
use crate::world::World;

/// The rows of the pyramid's finest level. They are fixed, so that bloom looks the same at any size of picture.
const PYRAMID_ROWS: u32 = 192;
const PYRAMID_LEVELS: u32 = 6;
/// The pyramid is at most this many times as wide as it is high.
const MAX_ASPECT: f32 = 6.0;
/// The level that auto-exposure reads, which has 12 rows.
const METERED_LEVEL: usize = 4;
/// A `warmth` of 1 raises red by this many stops, and lowers blue by as many.
const WARMTH_STOPS: f32 = 0.4;

shader_struct!("render/post/tone_map", Grading);
shader_struct!("render/post/adapt", AdaptationStep);

/// What tone mapping knows of the whole picture, which each of its tiles then shares.
pub(super) struct ToneMapping {
    /// The radiance at falling sizes.
    levels: Vec<Texture>,
    /// Each level but the last, blended with all the coarser ones. The first is the bloom.
    blended: Vec<Texture>,
    /// The stops that auto-exposure adds.
    adaptation: Buffer,
    has_adapted: bool,
}

impl ToneMapping {
    pub fn new(gpu: &Gpu, aspect: f32) -> Self {
        let finest = Self::pyramid_size(aspect);
        let level = |level| Texture::new(gpu, "bloom", finest.map(|side| side >> level), HDR_FORMAT);
        Self {
            levels: (0..PYRAMID_LEVELS).map(level).collect(),
            blended: (0..PYRAMID_LEVELS - 1).map(level).collect(),
            adaptation: Buffer::array(gpu, "adaptation", &[0f32; 4]),
            has_adapted: false,
        }
    }

    /// The size of the finest level, which halves evenly down to the last.
    fn pyramid_size(aspect: f32) -> [u32; 2] {
        let columns = (PYRAMID_ROWS as f32 * aspect.min(MAX_ASPECT)) as u32;
        [columns.max(1).next_multiple_of(1 << (PYRAMID_LEVELS - 1)), PYRAMID_ROWS]
    }

    pub fn suits(&self, aspect: f32) -> bool {
        self.levels[0].size() == Self::pyramid_size(aspect)
    }

    /// Builds the bloom from the radiance of a whole picture, and moves the exposure a fraction `rate` of the way to
    /// the one that suits it.
    pub fn meter(&mut self, commands: &mut Commands, radiance: &Texture, look: Look, rate: f32) {
        if !look.needs_metering() {
            self.has_adapted = false;
            return;
        }
        // Without bloom, only the level that is metered is needed.
        let levels = if look.bloom > 0.0 { &self.levels[..] } else { &self.levels[METERED_LEVEL..=METERED_LEVEL] };
        for (larger, smaller) in std::iter::once(radiance).chain(levels).zip(levels) {
            let bindings = Bindings::new().texture("larger", larger).texture("smaller", smaller);
            commands.run("render/post/downsample", smaller.size(), &bindings);
        }
        if look.bloom > 0.0 {
            self.blend_levels(commands);
        }
        if look.auto_exposure > 0.0 {
            let step = AdaptationStep { strength: look.auto_exposure, rate: if self.has_adapted { rate } else { 1.0 } };
            let bindings = Bindings::new().constants("adapting", &step).buffer("adaptation", &self.adaptation);
            commands.run("render/post/adapt", [1, 1], &bindings.texture("level", &self.levels[METERED_LEVEL]));
        }
        self.has_adapted = look.auto_exposure > 0.0;
    }

    fn blend_levels(&self, commands: &mut Commands) {
        let mut coarser = &self.levels[self.blended.len()];
        for (level, blended) in self.levels.iter().zip(&self.blended).rev() {
            let bindings =
                Bindings::new().texture("level", level).texture("coarser", coarser).texture("blended", blended);
            commands.run("render/post/upsample", blended.size(), &bindings);
            coarser = blended;
        }
    }

    /// Tone-maps the frame's radiance into its `display`. `globals` must bind the daylight.
    pub fn apply(&self, commands: &mut Commands, globals: &Bindings, frame: &Frame, shot: &Shot, look: Look) {
        let pixel_size = UVec2::from(shot.size).as_vec2().recip();
        let grading = Grading {
            white_balance: (look.warmth * WARMTH_STOPS * Vec3::new(1.0, -0.2, -1.0)).map(f32::exp2).into(),
            bloom: look.bloom,
            tile_corner: (glam::IVec2::from(shot.tile_corner).as_vec2() * pixel_size).into(),
            pixel_size: pixel_size.into(),
            contrast: look.contrast,
            saturation: look.saturation,
            is_adapting: self.has_adapted.into(),
            ..Default::default()
        };
        let bindings = (globals.clone().constants("grading", &grading).flag("HAS_BLOOM", look.bloom > 0.0))
            .buffer("adaptation", &self.adaptation)
            .texture("bloom", &self.blended[0])
            .texture("display", &frame.display);
        commands.run("render/post/tone_map", frame.size(), &bindings);
    }
}

/// The settings of `[picture]` that tone mapping applies.
#[derive(Clone, Copy)]
pub(super) struct Look {
    bloom: f32,
    auto_exposure: f32,
    contrast: f32,
    saturation: f32,
    warmth: f32,
}

impl Look {
    pub fn of(world: &World, is_detailed: bool) -> Self {
        let picture = &world.settings().picture;
        Self {
            bloom: if is_detailed { picture.bloom as f32 } else { 0.0 },
            // Metered against black space, a planet would be overexposed.
            auto_exposure: if world.planet().is_some() { 0.0 } else { picture.auto_exposure as f32 },
            contrast: picture.contrast as f32,
            saturation: picture.saturation as f32,
            warmth: picture.warmth as f32,
        }
    }

    /// Whether a pixel depends on the rest of the picture.
    pub fn needs_metering(self) -> bool {
        self.bloom > 0.0 || self.auto_exposure > 0.0
    }
}
