//! Fractal planets. A planet stores no heights: `shaders/planet/` evaluates them for any direction d.
//!
//! ```text
//!  height(d) = relief · (f(d) − f_sea) / (f_max − f_min)
//! ```
//!
//! The unitless field f is random faulting, midpoint displacement, or a fractal sum of Perlin noise, in which each
//! octave has 2^(−H) times the amplitude of the last for the Hurst exponent H. f_min, f_sea and f_max are quantiles of
//! 16,384 samples, so the relief in metres and the fraction of sea are approximate. There is no erosion or tectonics.
//! docs/planets.md describes the methods.

mod output;
mod ramp;
mod settings;
mod sphere;
mod system;
#[cfg(test)]
mod tests;

use glam::{DVec3, Mat3, Vec4};

use settings::Method;
pub(crate) use settings::{OrbitSettings, PlanetSettings, Stop};
pub(crate) use sphere::{frame_at, place_of};
pub(crate) use system::Orbit;

use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Commands, Gpu, shader_struct};
use crate::random::Random;

/// The number of directions sampled to fit the sea level and the relief.
const FIT_SAMPLES: u32 = 1 << 14;
/// The angle that each of those samples covers, in radians.
const FIT_FOOTPRINT: f64 = 0.003;
/// The number of samples in one submission, at up to a thousand faults each.
const BATCH: usize = 1 << 19;

shader_struct!("planet/globe", Globe);
shader_struct!("planet/midpoint", IcosahedronFace);

/// A planet's settings, and the GPU buffers that evaluate its ground.
#[derive(Clone)]
pub(crate) struct Planet {
    pub settings: PlanetSettings,
    seed: u32,
    /// The raw heights to which the sea level and the relief are fitted.
    levels: Levels,
    /// The planes of random faulting.
    cuts: Buffer,
    /// The icosahedron that midpoint displacement subdivides.
    faces: Buffer,
    /// The table of colours by height.
    ramp: Buffer,
}

/// A method's unitless heights at the deepest ground, at sea level and at the highest ground.
#[derive(Clone, Copy)]
struct Levels {
    low: f32,
    sea: f32,
    high: f32,
}

impl Planet {
    pub fn new(gpu: &Gpu, settings: &PlanetSettings, seed: u32) -> Result<Self> {
        // With these settings, heights in metres equal the method's raw heights.
        let bare = PlanetSettings { relief: 2.0, plains: 0.0, mountains: 0.0, ..settings.clone() };
        let bare = Self {
            settings: bare,
            seed,
            levels: Levels { low: -1.0, sea: 0.0, high: 1.0 },
            cuts: Buffer::array(gpu, "cuts", &cuts(settings.cuts, seed).map(<[f32; 4]>::from).collect::<Vec<_>>()),
            faces: Buffer::structs(gpu, "faces", &faces()),
            ramp: Buffer::array(gpu, "ramp", &settings.ramp_table()),
        };
        let mut values: Vec<_> = bare.sample(
            gpu,
            ("Fitting the planet's sea", FIT_SAMPLES as usize),
            sphere::spiral(FIT_SAMPLES),
            FIT_FOOTPRINT,
            |sample| sample.w,
        )?;
        values.sort_by(f32::total_cmp);
        let [low, sea, high] =
            [0.0, settings.sea, 1.0].map(|fraction| values[(fraction * f64::from(FIT_SAMPLES - 1)) as usize]);
        // The samples miss the very deepest and highest ground, which would show on a planet that is all land or all
        // sea.
        let margin = (high - low).max(1e-3) * 0.1 * (f32::from(settings.sea == 1.0) - f32::from(settings.sea == 0.0));
        Ok(Self {
            settings: settings.clone(),
            levels: Levels { low, sea: sea + margin, high: high.max(low + 1e-3) },
            ..bare
        })
    }

    /// Applies new settings, and refits the planet only if its ground changes. A failure changes nothing.
    pub fn retune(&mut self, gpu: &Gpu, settings: &PlanetSettings, seed: u32) -> Result<()> {
        if (settings.ground(), seed) != (self.settings.ground(), self.seed) {
            *self = Self::new(gpu, settings, seed)?;
        } else if (&settings.ramp, settings.interpolation) != (&self.settings.ramp, self.settings.interpolation) {
            self.ramp = Buffer::array(gpu, "ramp", &settings.ramp_table());
        }
        self.settings = settings.clone();
        Ok(())
    }

    /// Returns how many heights to evaluate in one submission, so that no driver times it out.
    pub fn batch(&self) -> usize {
        let cuts = if self.settings.method == Method::Fault { self.settings.cuts } else { 0 };
        BATCH / (cuts as usize).div_ceil(1000).max(1)
    }

    /// Adds the planet's uniform and buffers to `bindings`, with the flags that select its method.
    pub fn bind(&self, bindings: Bindings) -> Bindings {
        let settings = &self.settings;
        let Levels { low, sea, high } = self.levels;
        let is_subdivided = matches!(settings.method, Method::Midpoint | Method::MultifractalMidpoint);
        let is_multifractal = matches!(settings.method, Method::MultifractalMidpoint | Method::MultifractalPerlin);
        let scale = settings.relief as f32 / (high - low);
        let globe = Globe {
            desert_color: settings.desert_color.linear(),
            dryness: settings.dryness as f32,
            ice_color: settings.ice_color.linear(),
            ice: settings.ice as f32,
            seed: Random::child(self.seed, 0),
            frequency: settings.feature_size.recip() as f32,
            persistence: (-settings.hurst.unwrap_or(if is_subdivided { 1.0 } else { 0.8 })).exp2() as f32,
            multifractal: if is_multifractal { settings.multifractal as f32 } else { 0.0 },
            warp: settings.warp as f32,
            sea,
            scale,
            plains: settings.plains as f32,
            max_depth: scale * (sea - low).max(0.05 * (high - low)),
            max_height: scale * (high - sea).max(0.05 * (high - low)),
            mountains: settings.mountains as f32,
            mottle: settings.mottle as f32,
            radius: 1e3 * settings.radius as f32,
            cloud_cover: settings.clouds as f32,
            ..Default::default()
        };
        (bindings.constants("globe", &globe).buffer("cuts", &self.cuts).buffer("faces", &self.faces))
            .buffer("ramp", &self.ramp)
            .flag("IS_FAULTED", settings.method == Method::Fault)
            .flag("IS_SUBDIVIDED", is_subdivided)
            .flag("IS_RIDGED", settings.method == Method::Ridged)
            .flag("IS_WARPED", settings.warp > 0.0)
            .flag("HAS_MOUNTAINS", settings.mountains > 0.0)
    }

    /// Evaluates the linear colour (xyz) and the height (w) in each direction, over `footprint` radians, and returns
    /// what `extract` takes from each. Its progress is reported as `task`, out of `count` directions.
    fn sample<T>(
        &self,
        gpu: &Gpu,
        (task, count): (&str, usize),
        directions: impl Iterator<Item = DVec3>,
        footprint: f64,
        extract: impl Fn(Vec4) -> T,
    ) -> Result<Vec<T>> {
        let mut requests =
            directions.map(|direction| direction.normalize().extend(footprint).as_vec4().to_array()).peekable();
        let mut found = Vec::new();
        // A software adapter would take many seconds between two reports of progress.
        let batch_size = if gpu.is_software() { self.batch().div_ceil(8) } else { self.batch() };
        while requests.peek().is_some() {
            gpu.report(task, found.len(), count)?;
            let batch: Vec<_> = requests.by_ref().take(batch_size).collect();
            let samples = Buffer::array(gpu, "samples", &batch);
            let mut commands = Commands::new(gpu);
            commands.run(
                "planet/sample",
                [batch.len() as u32, 1],
                &self.bind(Bindings::new().buffer("samples", &samples)),
            );
            commands.submit()?;
            found.extend(samples.read::<[f32; 4]>(gpu)?.into_iter().map(|sample| extract(sample.into())));
        }
        Ok(found)
    }
}

/// Returns each fault plane's normal, and its distance from the centre. Planes through the centre would put a sea
/// opposite every land.
fn cuts(count: u32, seed: u32) -> impl Iterator<Item = Vec4> {
    let mut random = Random::new(seed);
    (0..count).map(move |_| random.direction().extend(random.between(-1.0, 1.0)))
}

/// Returns the icosahedron's faces. The matrix `weights` turns a direction into unnormalised barycentric coordinates on
/// its face, and its columns are padded for WGSL.
fn faces() -> Vec<IcosahedronFace> {
    let solid = sphere::icosahedron();
    let face = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| solid.positions[corner as usize]);
        let weights = Mat3::from_cols(a, b, c).inverse().to_cols_array_2d().map(|[x, y, z]| [x, y, z, 0.0]);
        IcosahedronFace { weights, corners: *corners, ..Default::default() }
    };
    solid.triangles.iter().map(face).collect()
}
