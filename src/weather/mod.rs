//! Weather: clouds, the seasons, snow and soil water. docs/weather.md is their manual.

mod clouds;
mod land_surface;
mod settings;

pub(crate) use clouds::{CloudField, CloudKind, CloudSettings, Clouds, PlacedCloud};
pub(crate) use land_surface::{LandSurface, YearlyCycle};
pub(crate) use settings::{MoistureSettings, SnowSettings, WeatherSettings};
