//! Surface rules (Vlček 2010): which terrain type covers each cell.
//!
//! A type's likelihood is the product of soft ranges over the live fields. Types take their
//! share in order of priority, so the weights sum to 1. The rules are data in a buffer, and
//! changing them compiles nothing.

mod defaults;
mod settings;
#[cfg(test)]
mod tests;

use bytemuck::Zeroable;
use glam::Vec3;

use settings::Range;
pub(crate) use settings::{MAX_TYPES, SurfaceSettings, TerrainType};

use crate::fields::Fields;
use crate::gpu::{Bindings, Buffer, Commands, Gpu, Texture, mirror};

/// Stands for an end that is not given.
const UNBOUNDED: f32 = 1e12;

mirror! {
    /// The inputs are in the order of `TerrainType::ranges`.
    struct Rule {
        low: [f32; 16],
        high: [f32; 16],
        sharpness: [f32; 16],
        likelihood: f32,
        _padding: [f32; 3],
    }
}

mirror! {
    struct Climate {
        noon_sun: [f32; 3],
        ragged: f32,
        height_range: [f32; 2],
        patch_size: f32,
        seed: u32,
    }
}

/// What the rules need that is not in the fields.
pub(crate) struct Surroundings {
    /// Toward the sun, with x east, y up and z south.
    pub noon_sun: Vec3,
    pub height_range: [f32; 2],
    pub seed: u32,
}

impl TerrainType {
    fn ranges(&self) -> [&Option<Range>; 13] {
        [
            &self.altitude,
            &self.height,
            &self.slope,
            &self.water,
            &self.flow,
            &self.soil,
            &self.change,
            &self.curvature,
            &self.sun,
            &self.noise,
            &self.drainage,
            &self.wear,
            &self.deposit,
        ]
    }

    fn rule(&self) -> Rule {
        let mut rule = Rule {
            low: [-UNBOUNDED; 16],
            high: [UNBOUNDED; 16],
            sharpness: [1.0; 16],
            likelihood: self.likelihood as f32,
            ..Rule::zeroed()
        };
        for (input, range) in self.ranges().into_iter().enumerate() {
            if let Some(Range { from, to, fade }) = *range {
                rule.low[input] = from.map_or(-UNBOUNDED, |from| from as f32);
                rule.high[input] = to.map_or(UNBOUNDED, |to| to as f32);
                rule.sharpness[input] = (1.0 / fade.max(1e-9)) as f32;
            }
        }
        rule
    }
}

impl SurfaceSettings {
    /// The types from the highest priority down, which is the order of the weights.
    pub fn ranked(&self) -> Vec<&TerrainType> {
        let mut types: Vec<_> = self.types.iter().collect();
        types.sort_by(|a, b| b.priority.total_cmp(&a.priority));
        types
    }
}

/// The weight of each type at each cell, four to a texture.
pub(crate) struct Surface {
    weights: [Texture; 2],
    rules: Buffer,
}

impl Surface {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        Self {
            weights: [(); 2].map(|()| Texture::new(gpu, "weights", size, wgpu::TextureFormat::Rgba8Unorm)),
            rules: Buffer::structs(gpu, "rules", &[Rule::zeroed(); MAX_TYPES]),
        }
    }

    pub fn evaluate(
        &self,
        gpu: &Gpu,
        commands: &mut Commands,
        fields: &Fields,
        settings: &SurfaceSettings,
        around: &Surroundings,
    ) {
        let mut rules: Vec<_> = settings.ranked().into_iter().map(TerrainType::rule).collect();
        // The lowest type takes all that is left, whatever its ranges.
        rules.pop();
        rules.push(TerrainType::default().rule());
        rules.resize(MAX_TYPES, Rule::zeroed());
        self.rules.write(gpu, &rules);

        let climate = Climate {
            noon_sun: around.noon_sun.into(),
            ragged: settings.ragged as f32,
            height_range: around.height_range,
            patch_size: settings.patch_size as f32,
            seed: around.seed,
        };
        commands.run(
            "surface/rules",
            fields.grid.size,
            &self.bind(fields.bindings()).buffer("rules", &self.rules).constants("climate", &climate),
        );
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        bindings.texture("first_weights", &self.weights[0]).texture("last_weights", &self.weights[1])
    }
}
