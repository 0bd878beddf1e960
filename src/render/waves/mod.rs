//! Waves on the sea. They move the drawn surface, and are no part of the simulation.
//!
//! ```text
//!  S(ω) ∝ ω⁻⁵ · exp(−1.25 · (ω_p/ω)⁴)        the spectrum in open water (Pierson and Moskowitz 1964)
//!  |∇τ| = 1/c,  c = c₀ · √tanh(k₀·h)         the time τ at which a crest arrives, which refracts it (Eckart 1952)
//!  H = min(H₀ · (h₀/h)^¼, 0.78 · h)          shoaling by Green's law, and breaking by McCowan's limit
//! ```
//!
//! ω_p is the peak's angular frequency, c₀ and k₀ are its speed and wavenumber in deep water, and h is the depth. In open
//! water the surface is a sum of waves from that spectrum. In shallow water one train at the peak's frequency takes
//! over. Arrival times are for the starting or the evolved sea floor, and heights for the live depth. Waves neither
//! reflect nor overturn. `shaders/render/waves.wgsl` evaluates them.

mod refraction;

use std::f64::consts::TAU;

use glam::DVec2;

use super::appearance::Appearance;
use crate::gpu::{Bindings, Buffer, Gpu, shader_struct};
use crate::random::Random;
use crate::scene::WaveSettings;
use crate::world::World;
use refraction::{Incident, WaveField};

const GRAVITY: f64 = 9.81;
/// The waves in the sum, as in the shader.
const COMPONENTS: usize = 24;
/// The lowest and the highest frequency, over the peak's.
const BAND: [f64; 2] = [0.75, 5.0];

shader_struct!("render/waves", Waves);

pub(super) struct WaveRenderer {
    /// The identities of the world and of its terrain, and the waves, that `field` was solved for.
    solved_for: Option<([u64; 2], Incident)>,
    field: Buffer,
    field_size: [u32; 2],
}

impl WaveRenderer {
    pub fn new(gpu: &Gpu) -> Self {
        Self { solved_for: None, field: Buffer::array(gpu, "wave_field", &[[0f32; 4]]), field_size: [1; 2] }
    }

    /// Adds the waves at `time` seconds to `globals`.
    pub fn bind(&mut self, globals: Bindings, world: &World, appearance: &Appearance, time: f32) -> Bindings {
        let settings = world.settings();
        let shown = settings.waves.as_ref().filter(|waves| waves.enabled && appearance.shows_water);
        let mut constants = Waves::default();
        if let Some((waves, sea_level)) = shown.zip(settings.sea_level()) {
            let (east, north) = waves.from.unwrap_or(appearance.sky.wind_from).to_radians().sin_cos();
            let incident = Incident { sea_level, period: waves.period, direction: DVec2::new(-east, north) };
            let key = Some(([world.revision().world, world.revision().terrain], incident));
            if std::mem::replace(&mut self.solved_for, key) != key {
                let field = WaveField::solve(world.terrain(), incident);
                self.field = Buffer::array(world.gpu(), "wave_field", &field.nodes);
                self.field_size = field.size;
            }
            constants = Waves {
                components: spectrum(waves, incident.direction, time.into(), settings.seed),
                field_size: self.field_size.map(u32::cast_signed),
                height: waves.height as f32,
                period: waves.period as f32,
                wavelength: (incident.deep_speed() * waves.period) as f32,
                ..constants
            };
        }
        globals
            .flag("HAS_WAVES", constants.height > 0.0)
            .constants("waves", &constants)
            .buffer("wave_field", &self.field)
    }
}

/// Each wave's wave vector, amplitude and present phase, from the longest down. Their variance is that of the
/// significant height, which is four standard deviations of the surface.
fn spectrum(waves: &WaveSettings, direction: DVec2, time: f64, seed: u32) -> [[f32; 4]; COMPONENTS] {
    // The steps are finest around the peak, which has most of the energy.
    let edge = |index: usize| BAND[0] * (BAND[1] / BAND[0]).powf((index as f64 / COMPONENTS as f64).powf(1.4));
    // This is the spectrum's integral from 0.
    let energy_under = |frequency: f64| (-1.25 / frequency.powi(4)).exp();
    let total = energy_under(BAND[1]) - energy_under(BAND[0]);
    let mut random = Random::new(seed);
    std::array::from_fn(|index| {
        let [low, high] = [edge(index), edge(index + 1)];
        let relative = low + random.fraction() * (high - low);
        let frequency = relative * TAU / waves.period;
        let amplitude = waves.height / 4.0 * (2.0 * (energy_under(high) - energy_under(low)) / total).sqrt();
        // Shorter waves scatter more widely. Steps of the golden ratio keep neighbours' directions apart.
        let scatter = 2.0 * (std::f64::consts::GOLDEN_RATIO * index as f64).fract() - 1.0;
        let veer = (waves.spread.to_radians() * 1.5 * relative.powf(0.6)).min(TAU / 3.0) * scatter;
        let vector = frequency * frequency / GRAVITY * DVec2::from_angle(veer).rotate(direction);
        [vector.x, vector.y, amplitude, (TAU * random.fraction() - frequency * time).rem_euclid(TAU)]
            .map(|value| value as f32)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spectrum_has_the_significant_height_and_peaks_at_the_period() {
        let waves = WaveSettings { height: 3.0, period: 10.0, ..Default::default() };
        let components = spectrum(&waves, DVec2::X, 12.0, 7);
        let variance: f32 = components.iter().map(|[_, _, amplitude, _]| amplitude * amplitude / 2.0).sum();
        assert!((4.0 * variance.sqrt() - 3.0).abs() < 1e-3, "{variance}");
        // A Pierson-Moskowitz spectrum's mean period is 0.772 of its peak's.
        let frequency = |[x, y, ..]: &[f32; 4]| (GRAVITY as f32 * x.hypot(*y)).sqrt();
        let mean = components.iter().map(|wave| frequency(wave) * wave[2] * wave[2] / 2.0).sum::<f32>() / variance;
        assert!((std::f32::consts::TAU / mean / 7.72 - 1.0).abs() < 0.05, "{mean}");
    }
}
