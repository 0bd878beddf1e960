//! Diffusion-limited aggregation: walkers that stick to a cluster. docs/dla.md has the model and its uses.

mod cluster;
mod growth;
mod output;
mod recipe;
mod settings;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use cluster::Cluster;
pub(crate) use growth::Growth;
pub(crate) use recipe::{Recipe, Seeds};
pub(crate) use settings::DlaSettings;
pub(crate) use tree::{Node, Tree};
