//! Plants: their forms, their species, and the ecosystem that they live in. docs/plants.md has the models.

mod ecosystem;
mod form;
mod species;

pub(crate) use ecosystem::{
    Ecosystem, EcosystemSettings, MAX_SPECIES, Plant, Population, Vegetation, keep_plants, plants_of_window,
};
pub(crate) use form::{Budget, Form};
pub(crate) use species::{SPECIMENS, SpeciesSettings, Specimens, library_hint, library_names};
