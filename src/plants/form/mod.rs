//! The shape of one plant: a grammar, a set of strands or a cluster gives a skeleton, and that gives a mesh. Or the
//! mesh is imported.

mod coral;
mod crooked;
mod dialects;
mod occlusion;
mod skeleton;
mod strands;
mod svg;
#[cfg(test)]
mod tests;
mod tubes;
mod turtle;

pub(crate) use coral::CoralSettings;
pub(crate) use skeleton::{Budget, Skeleton};
pub(crate) use strands::StrandSettings;

use crate::error::Result;
use crate::gpu::Gpu;
use crate::lsystem::LSystem;
use crate::mesh::Model;

/// An imported plant is simplified to this many triangles as it is read.
const MAX_IMPORTED_TRIANGLES: usize = 40_000;

/// The model that generates a plant's shape.
#[derive(Clone)]
pub(crate) enum Form {
    Grammar(Box<LSystem>),
    Strands(Box<StrandSettings>),
    Coral(CoralSettings, Gpu),
    /// It has one shape at every age.
    Imported(Box<Model>),
}

impl Form {
    /// Reads a `.glb`. The plant stands on the file's origin if that is near its foot, and otherwise on the middle of
    /// its underside.
    pub fn import(bytes: &[u8]) -> Result<Self> {
        let mut model = Model::from_glb(bytes)?.simplified(MAX_IMPORTED_TRIANGLES);
        let [low, high] = model.bounds();
        let foot = [low - 0.05 * (high - low), high.with_y(low.y + 0.25 * (high.y - low.y))];
        if glam::Vec3::ZERO.clamp(foot[0], foot[1]) != glam::Vec3::ZERO {
            model.place(low.midpoint(high).with_y(low.y), 1.0);
        }
        Ok(Self::Imported(Box::new(model)))
    }

    /// Returns the steps, the time or the particles at which the plant is fully grown.
    pub fn grown(&self) -> f64 {
        match self {
            Self::Grammar(system) => system.style().grown(),
            Self::Strands(strands) => strands.steps.into(),
            Self::Coral(coral, _) => coral.particles.into(),
            Self::Imported(_) => 1.0,
        }
    }

    pub fn is_timed(&self) -> bool {
        matches!(self, Self::Grammar(system) if system.is_timed())
    }

    /// Grows a plant that looks to have had this `fraction` of its growth. A coral's particles go as the cube of the
    /// fraction, as a volume does. Half-grown strands have no leaves, so a young strand tree has fewer strands instead.
    pub(super) fn specimen(&self, fraction: f64, seed: u32) -> Result<Skeleton> {
        let stage = self.grown() * if let Self::Coral(..) = self { fraction.powi(3) } else { fraction };
        let Self::Strands(strands) = self else { return self.grow(stage, seed) };
        let roots = (f64::from(strands.roots) * fraction * fraction).ceil() as u32;
        Ok(StrandSettings { roots, root_spread: strands.root_spread * fraction * fraction, ..*strands.clone() }
            .grow(strands.steps, seed))
    }

    /// Grows the plant to a `stage`, in the units of [`Form::grown`].
    pub fn grow(&self, stage: f64, seed: u32) -> Result<Skeleton> {
        match self {
            Self::Grammar(system) => turtle::walk(system, &system.drawing(stage, seed)?, seed),
            Self::Strands(strands) => Ok(strands.grow(stage.round() as u32, seed)),
            Self::Coral(coral, gpu) => coral.grow(gpu, (stage as u32).min(coral.particles), seed),
            Self::Imported(model) => Ok(Skeleton { model: Some((**model).clone()), ..Skeleton::default() }),
        }
    }
}
