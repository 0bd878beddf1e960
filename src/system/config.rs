//! A scene's settings as systems see them, and what `System::configure` is given.

use std::any::{Any, TypeId};
use std::sync::Arc;

use glam::Vec2;

use super::{Lightning, SavedState};
use crate::fields::{CellField, Inputs};
use crate::settings::{Field, Table};
use crate::surface::Rules;

/// Finds a scene's tables by type, so that a system need not know the scene's other tables.
pub(crate) trait Tables: Send + Sync {
    fn find(&self, table: TypeId) -> Option<&dyn Any>;
}

/// The tables of a scene, and the conditions that follow from them for every system.
#[derive(Clone)]
pub(crate) struct Config {
    pub tables: Arc<dyn Tables>,
    pub environment: Environment,
}

impl Config {
    /// The table of type `T` if the scene has one, even if it is disabled.
    pub fn table<T: Any>(&self) -> Option<&T> {
        self.tables.find(TypeId::of::<T>())?.downcast_ref()
    }

    /// The table of type `T` if its system runs: it is present and enabled, and the world is not seen from orbit.
    pub fn active<T: Table + Any>(&self) -> Option<&T> {
        self.table::<T>().filter(|table| table.is_enabled() && self.environment.is_on_land)
    }
}

/// What systems need to know of the settings of other systems.
#[derive(Clone)]
pub(crate) struct Environment {
    /// False for a planet that is seen from orbit.
    pub is_on_land: bool,
    pub site: Site,
    /// The surface rules that decide where plants grow and where snow lies at the start.
    pub rules: Rules,
    /// The scene's rain in mm/h.
    pub rain: Field,
    /// The heights of the buildings in metres.
    pub buildings: Field,
    pub lightning: Lightning,
    pub has_surface_water: bool,
    /// The height of the sea in metres, if there is one.
    pub sea_level: Option<f64>,
    /// Whether an ecosystem's roots act on erosion.
    pub has_root_cohesion: bool,
    /// Whether the picture shows a map of the flood's peaks.
    pub shows_peaks: bool,
    /// Whether the terrain stack leaves loose sand.
    pub has_built_sand: bool,
    /// Whether any plants grow, be they an ecosystem's or only drawn.
    pub has_plants: bool,
    /// Whether a surface rule or the overlay reads the input `scour_rate`.
    pub reads_scour_rate: bool,
    /// The water that saturates the soil, in metres; 1 in a world with no soil water.
    pub soil_capacity: f32,
    /// The years that vegetation ages in one simulated hour.
    pub vegetation_years_per_hour: f64,
}

/// The place and the date of a world.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Site {
    /// The day of the year at time 0, with the hour as its fraction.
    pub day: f64,
    /// Degrees north of the equator.
    pub latitude: f64,
    /// The wind near the ground in m/s, with x east and y south.
    pub wind: Vec2,
    /// The heights of the lowest dry ground and of the highest, in metres.
    pub heights: [f64; 2],
    /// The height above which snow lasts all year, in metres.
    pub snow_line: f64,
    /// The scene's random seed.
    pub seed: u32,
}

/// Why `System::configure` is called.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Occasion {
    Start,
    Resume,
    /// A setting changed while the world runs.
    Change,
}

/// What a system needs to configure itself, beside the shared state.
pub(crate) struct Setup<'a> {
    pub occasion: Occasion,
    /// The settings that the world has run under until now; `None` in a new world.
    pub previous: Option<&'a Config>,
    /// Reads the files that the settings name, and collects warnings.
    pub inputs: Inputs<'a>,
    /// What the systems saved; empty unless the world resumes.
    pub(super) saved: &'a [Arc<dyn SavedState>],
    /// The names of the fields that were allocated for this call.
    pub(super) new_fields: Vec<&'static str>,
}

impl<'a> Setup<'a> {
    pub fn start(inputs: Inputs<'a>) -> Self {
        Self { occasion: Occasion::Start, previous: None, inputs, saved: &[], new_fields: Vec::new() }
    }

    /// `previous` is the scene as it was saved, which the user may have overridden since.
    pub fn resume(inputs: Inputs<'a>, previous: &'a Config, saved: &'a [Arc<dyn SavedState>]) -> Self {
        Self { occasion: Occasion::Resume, previous: Some(previous), saved, ..Self::start(inputs) }
    }

    pub fn change(inputs: Inputs<'a>, previous: &'a Config) -> Self {
        Self { occasion: Occasion::Change, previous: Some(previous), ..Self::start(inputs) }
    }

    /// The table of type `T` that the system ran under until now, if it ran.
    pub fn previously_active<T: Table + Any>(&self) -> Option<&'a T> {
        self.previous?.active()
    }

    /// The state of type `T` in the saved world that is being resumed.
    pub fn saved<T: SavedState>(&self) -> Option<&'a T> {
        self.saved.iter().find_map(|state| (&**state as &dyn Any).downcast_ref())
    }

    /// Whether the field `F` has just been allocated, and so holds zeros in place of its first values.
    pub fn is_new<F: CellField>(&self) -> bool {
        self.new_fields.contains(&F::SPEC.name)
    }
}
