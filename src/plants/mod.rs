//! Plants: their forms, their species, and the ecosystem that they live in. docs/plants.md has the models.

mod form;
mod species;

pub(crate) use form::{Budget, Form, Skeleton, StrandSettings};
pub(crate) use species::{SpeciesSettings, library_hint, library_names};
