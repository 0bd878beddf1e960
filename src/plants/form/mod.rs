//! The shape of one plant: from a grammar, from strands or from a cluster, to a skeleton, to a mesh.

mod coral;
mod shade;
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

#[derive(Clone)]
pub(crate) enum Form {
    Grammar(Box<LSystem>),
    Strands(Box<StrandSettings>),
    Coral(CoralSettings, Gpu),
}

impl Form {
    /// The steps, the time or the particles at which it is fully grown.
    pub fn grown(&self) -> f64 {
        match self {
            Self::Grammar(system) => system.style().grown(),
            Self::Strands(strands) => strands.steps.into(),
            Self::Coral(coral, _) => coral.particles.into(),
        }
    }

    pub fn is_timed(&self) -> bool {
        matches!(self, Self::Grammar(system) if system.is_timed())
    }

    /// A plant that looks to have had this share of its growth. Half-grown strands have no leaves, so a young tree has fewer instead.
    pub(super) fn specimen(&self, share: f64, seed: u32) -> Result<Skeleton> {
        let stage = self.grown() * if let Self::Coral(..) = self { share.powi(3) } else { share };
        let Self::Strands(strands) = self else { return self.grow(stage, seed) };
        let roots = (f64::from(strands.roots) * share * share).ceil() as u32;
        Ok(StrandSettings { roots, root_spread: strands.root_spread * share * share, ..*strands.clone() }
            .grow(strands.steps, seed))
    }

    /// `stage` is as `grown` counts.
    pub fn grow(&self, stage: f64, seed: u32) -> Result<Skeleton> {
        match self {
            Self::Grammar(system) => turtle::walk(system, &system.drawing(stage, seed)?),
            Self::Strands(strands) => Ok(strands.grow(stage.round() as u32, seed)),
            Self::Coral(coral, gpu) => coral.grow(gpu, (stage as u32).min(coral.particles), seed),
        }
    }
}
