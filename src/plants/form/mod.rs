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

    /// `stage` is the steps or the time.
    pub fn grow(&self, stage: f64, seed: u32) -> Result<Skeleton> {
        match self {
            Self::Grammar(system) => turtle::walk(system, &system.drawing(stage, seed)?),
            Self::Strands(strands) => Ok(strands.grow(stage.round() as u32, seed)),
        }
    }
}
