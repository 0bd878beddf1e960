//! The shape of one plant: from a grammar or from strands, to a skeleton, to a mesh.

mod shade;
mod skeleton;
mod strands;
mod svg;
#[cfg(test)]
mod tests;
mod tubes;
mod turtle;

pub(crate) use skeleton::{Budget, Skeleton};
pub(crate) use strands::StrandSettings;

use crate::error::Result;
use crate::lsystem::LSystem;

#[derive(Clone)]
pub(crate) enum Form {
    Grammar(Box<LSystem>),
    Strands(Box<StrandSettings>),
}

impl Form {
    /// The steps or the time at which it is fully grown.
    pub fn grown(&self) -> f64 {
        match self {
            Self::Grammar(system) => system.style().grown(),
            Self::Strands(strands) => strands.steps.into(),
        }
    }

    pub fn is_timed(&self) -> bool {
        matches!(self, Self::Grammar(system) if system.is_timed())
    }

    /// A plant that looks to have had this share of its growth. Half-grown strands have no leaves, so a young tree has fewer instead.
    pub(super) fn specimen(&self, share: f64, seed: u32) -> Result<Skeleton> {
        let Self::Strands(strands) = self else { return self.grow(share * self.grown(), seed) };
        let roots = (f64::from(strands.roots) * share * share).ceil() as u32;
        Ok(StrandSettings { roots, root_spread: strands.root_spread * share * share, ..*strands.clone() }
            .grow(strands.steps, seed))
    }

    /// `stage` is the steps or the time.
    pub fn grow(&self, stage: f64, seed: u32) -> Result<Skeleton> {
        match self {
            Self::Grammar(system) => turtle::walk(system, &system.drawing(stage, seed)?),
            Self::Strands(strands) => Ok(strands.grow(stage.round() as u32, seed)),
        }
    }
}
