//! Planets. One holds no heights: `shaders/planet/` works them out for any direction. docs/planets.md has the methods.

mod output;
mod ramp;
mod settings;
mod sphere;
#[cfg(test)]
mod tests;

use glam::{DVec3, Mat3, Vec4};

use settings::Method;
pub(crate) use settings::{OrbitSettings, PlanetSettings, Stop};
pub(crate) use sphere::{frame_at, place_of};

use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Commands, Gpu, mirror};
use crate::random::Random;

/// The sea's level and the relief are fitted to this many places, each seen over this many radians.
const SURVEY: (u32, f64) = (1 << 14, 0.003);
/// Samples in one submission, at up to a thousand cuts each.
const BATCH: usize = 1 << 19;

mirror! {
    /// `shaders/planet/globe.wgsl` explains these.
    struct Globe {
        desert_color: [f32; 3],
        dryness: f32,
        ice_color: [f32; 3],
        ice: f32,
        seed: u32,
        frequency: f32,
        persistence: f32,
        multifractal: f32,
        warp: f32,
        sea: f32,
        scale: f32,
        plains: f32,
        extremes: [f32; 2],
        mountains: f32,
        mottle: f32,
        radius: f32,
        cloud_cover: f32,
        _padding: [f32; 2],
    }
}

mirror! {
    struct Face {
        weights: [[f32; 4]; 3],
        corners: [u32; 3],
        _padding: u32,
    }
}

pub(crate) struct Planet {
    pub settings: PlanetSettings,
    seed: u32,
    /// The method's own values at the deepest ground, at the sea's level and at the highest ground.
    levels: [f32; 3],
    cuts: Buffer,
    faces: Buffer,
    ramp: Buffer,
}

impl Planet {
    pub fn new(gpu: &Gpu, settings: &PlanetSettings, seed: u32) -> Result<Self> {
        // With these, its heights in metres are the method's own values.
        let bare = PlanetSettings { relief: 2.0, plains: 0.0, mountains: 0.0, ..settings.clone() };
        let bare = Self {
            settings: bare,
            seed,
            levels: [-1.0, 0.0, 1.0],
            cuts: Buffer::array(gpu, "cuts", &cuts(settings.cuts, seed).map(<[f32; 4]>::from).collect::<Vec<_>>()),
            faces: Buffer::structs(gpu, "faces", &faces()),
            ramp: Buffer::array(gpu, "ramp", &settings.ramp_table()),
        };
        let mut values: Vec<_> = bare.sample(gpu, sphere::spiral(SURVEY.0), SURVEY.1, |sample| sample.w)?;
        values.sort_by(f32::total_cmp);
        let [low, sea, high] = [0.0, settings.sea, 1.0].map(|share| values[(share * f64::from(SURVEY.0 - 1)) as usize]);
        // The survey misses the very deepest and highest ground, which would show on a planet that is all land or all sea.
        let margin = (high - low).max(1e-3) * 0.1 * (f32::from(settings.sea == 1.0) - f32::from(settings.sea == 0.0));
        Ok(Self { settings: settings.clone(), levels: [low, sea + margin, high.max(low + 1e-3)], ..bare })
    }

    /// A failure changes nothing.
    pub fn retune(&mut self, gpu: &Gpu, settings: &PlanetSettings, seed: u32) -> Result<()> {
        if (settings.ground(), seed) != (self.settings.ground(), self.seed) {
            *self = Self::new(gpu, settings, seed)?;
        } else if (&settings.ramp, settings.interpolation) != (&self.settings.ramp, self.settings.interpolation) {
            self.ramp = Buffer::array(gpu, "ramp", &settings.ramp_table());
        }
        self.settings = settings.clone();
        Ok(())
    }

    /// The heights to work out in one submission, so that no driver gives up on it.
    pub fn batch(&self) -> usize {
        let cuts = if self.settings.method == Method::Fault { self.settings.cuts } else { 0 };
        BATCH / (cuts as usize).div_ceil(1000).max(1)
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        let (settings, [low, sea, high]) = (&self.settings, self.levels);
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
            extremes: [sea - low, high - sea].map(|span| scale * span.max(0.05 * (high - low))),
            mountains: settings.mountains as f32,
            mottle: settings.mottle as f32,
            radius: 1e3 * settings.radius as f32,
            cloud_cover: settings.clouds as f32,
            _padding: [0.0; 2],
        };
        (bindings.constants("globe", &globe).buffer("cuts", &self.cuts).buffer("faces", &self.faces))
            .buffer("ramp", &self.ramp)
            .flag("IS_FAULTED", settings.method == Method::Fault)
            .flag("IS_SUBDIVIDED", is_subdivided)
            .flag("IS_RIDGED", settings.method == Method::Ridged)
            .flag("IS_WARPED", settings.warp > 0.0)
            .flag("HAS_MOUNTAINS", settings.mountains > 0.0)
    }

    /// What is `kept` of the linear colour and the height in each direction, seen over `footprint` radians.
    fn sample<T>(
        &self,
        gpu: &Gpu,
        directions: impl Iterator<Item = DVec3>,
        footprint: f64,
        kept: impl Fn(Vec4) -> T,
    ) -> Result<Vec<T>> {
        let mut asked =
            directions.map(|direction| direction.normalize().extend(footprint).as_vec4().to_array()).peekable();
        let mut found = Vec::new();
        while asked.peek().is_some() {
            let batch: Vec<_> = asked.by_ref().take(self.batch()).collect();
            let (samples, mut commands) = (Buffer::array(gpu, "samples", &batch), Commands::new(gpu));
            commands.run(
                "planet/sample",
                [batch.len() as u32, 1],
                &self.bind(Bindings::new().buffer("samples", &samples)),
            );
            commands.submit()?;
            found.extend(samples.read::<[f32; 4]>(gpu)?.into_iter().map(|sample| kept(sample.into())));
        }
        Ok(found)
    }
}

/// Each plane's normal, and its distance from the centre. Planes through the centre would put a sea opposite every land.
fn cuts(count: u32, seed: u32) -> impl Iterator<Item = Vec4> {
    let mut random = Random::new(seed);
    (0..count).map(move |_| random.direction().extend(random.between(-1.0, 1.0)))
}

fn faces() -> Vec<Face> {
    let solid = sphere::icosahedron();
    let face = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| solid.positions[corner as usize]);
        let weights = Mat3::from_cols(a, b, c).inverse().to_cols_array_2d().map(|[x, y, z]| [x, y, z, 0.0]);
        Face { weights, corners: *corners, _padding: 0 }
    };
    solid.triangles.iter().map(face).collect()
}
