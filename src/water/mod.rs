//! Surface water: the shallow-water equations on a staggered grid, in the form of a pipe model with momentum
//! (Vlček 2010; Stelling and Duinmeijer 2003).
//!
//! ```text
//! ∂h/∂t + ∇·(h u) = r
//! ∂u/∂t + (u·∇)u  = −g ∇(z + h) − g n² |u| u / h^(4/3)
//! ```
//!
//! | Symbol | Meaning | Unit |
//! | --- | --- | --- |
//! | `h`, `z` | depth and bed elevation, at cell centres | m |
//! | `u` | depth-averaged velocity, at cell faces | m/s |
//! | `r` | rain and sources, less evaporation | m/s |
//! | `n` | Manning's roughness | s/m^(1/3) |
//!
//! A step moves water with upwind face fluxes, advects momentum with the same fluxes, applies the surface slope, and
//! solves the friction implicitly. It lasts at most `CFL · Δx / max(√(g h) + |u|)`, where `CFL` is the Courant number.
//! The scheme is first order and conserves volume exactly. It has no viscosity, Coriolis force or groundwater.
//! docs/water.md and docs/floods.md are its manual.

mod active_cells;
mod border;
mod culverts;
mod discharge;
mod edge_settings;
mod edges;
mod erosion;
mod flow;
mod forcing;
mod gauges;
mod imposed;
mod infiltration;
mod initial;
mod layers;
mod levees;
mod meters;
mod outfalls;
#[cfg(test)]
mod reference;
mod series;
mod settings;
mod solver;
mod sources;
#[cfg(feature = "app")]
mod starting_points;
mod steady;
mod structures;

pub(crate) use discharge::DISCHARGE_FILE;
pub use discharge::DischargeRecord;
pub(crate) use erosion::{Erosion, ErosionSettings};
pub(crate) use flow::Flow;
pub use gauges::GaugeRecord;
pub(crate) use gauges::{GaugeTable, Gauges, check_gauge_capacity};
pub(crate) use infiltration::{Infiltration, InfiltrationSettings};
pub(crate) use settings::{Source, WaterSettings};
pub(crate) use structures::{LeveeLine, Structures};
#[cfg(feature = "app")]
pub(crate) use {
    erosion::Rule as ErosionRule,
    settings::{Culvert, Gauge, Levee, MAX_LINE_POINTS, MAX_STRUCTURES, Section},
    starting_points::StartingPoint,
};

use crate::system::Config;
use crate::terrain::{Nodata, TerrainSettings};

/// In m/s².
const GRAVITY: f64 = 9.81;

/// The water's settings, or those of a dry map that never flows if the scene has no running `[water]`.
fn water_settings(config: &Config) -> WaterSettings {
    config.active().cloned().unwrap_or(WaterSettings { enabled: false, ..Default::default() })
}

/// Whether water leaves where the terrain's data ends.
fn has_open_nodata(config: &Config) -> bool {
    config.table::<TerrainSettings>().is_some_and(|terrain| terrain.nodata == Nodata::Open)
}
