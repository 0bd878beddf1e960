//! The `[evolution]` table.

use crate::carve::{CarveSettings, Edges, Outlet};
use crate::settings::{Field, settings};

/// In mm a year.
pub(super) const MAX_UPLIFT: f64 = 1000.0;
const VARIATION: f64 = 0.5;
const STRATA: f64 = 0.15;

settings! {
    struct EvolutionSettings {
        /// Off leaves the land as it is, and keeps these values.
        enabled: bool = true;
        /// How fast the rock rises, or sinks if it is negative. A list of `[year, rate]` pairs, or a CSV
        /// file of them, changes it with time.
        uplift: Field = Field::uniform(1.0) => unit("mm/yr").limits(-MAX_UPLIFT, MAX_UPLIFT).slider(0.0, 5.0).over_years();
        /// How far uplift follows the starting ground: at 1 the lowest ground stays, and the highest rises in full.
        /// Above 1 the lowest sinks, and makes basins.
        follow: f64 = 0.0 => range(0.0, 2.0);
        /// K of the stream power law, for areas in m² and years. 0 prevents all erosion.
        erodibility: Field = Field::uniform(2e-5) => limits(0.0, 1.0).log_slider(1e-6, 1e-3);
        /// The weight of each cell in the drainage area, where 1 is its own area.
        rain: Field = Field::uniform(1.0) => limits(0.0, 1e4).slider(0.0, 4.0);
        /// m of the stream power law. A higher value makes large rivers flatter relative to small ones.
        area_exponent: f64 = 0.45 => limits(0.0, 1.0).slider(0.3, 0.6);
        /// G: how readily rivers drop their sediment, as fans and floodplains. At 0 all of it leaves the map.
        deposition: f64 = 1.0 => limits(0.0, 100.0).slider(0.0, 3.0);
        /// How readily lakes and the sea trap sediment, as deltas. It needs some `deposition`.
        deltas: f64 = 1.0 => limits(0.0, 1.0).log_slider(1e-3, 1.0);
        /// Slopes steeper than this give way. 90 turns it off.
        talus_angle: Field = Field::uniform(35.0) => unit("°").limits(1.0, 90.0).slider(10.0, 90.0);
        /// The hillslope diffusivity: how fast soil creeps downhill, which rounds ridges.
        creep: f64 = 0.01 => unit("m²/yr").limits(0.0, 1e4).slider(0.0, 1.0);
        /// Ground below this height is sea, where rivers end. By default `water.level`.
        sea_level: Option<f64> = None => unit("m").limits(-3e4, 3e4).slider(-200.0, 1000.0);
        /// How much the rock's erodibility and talus angle differ from place to place. By default 0.5. This and
        /// `strata` are 0 by default when talus, creep and deposition are all off.
        variation: Option<f64> = None => range(0.0, 1.0).suggest(&[VARIATION]);
        /// How far hard beds stand out as cliffs, and soft ones wear back as benches. By default 0.15.
        strata: Option<f64> = None => range(0.0, 1.0).suggest(&[STRATA]);
        /// The thickness of one bed.
        strata_thickness: f64 = 60.0 => unit("m").limits(1e-3, 1e5).log_slider(5.0, 500.0);
        /// The tilt of the beds.
        dip: f64 = 0.0 => unit("°").limits(0.0, 85.0).slider(0.0, 45.0);
        /// The compass direction in which the beds descend. The axes of the folds run at right angles to it.
        dip_direction: f64 = 90.0 => unit("°").range(0.0, 360.0);
        /// The height of the beds' folds, from trough to crest.
        fold_height: f64 = 0.0 => unit("m").limits(0.0, 1e5).slider(0.0, 2000.0);
        /// The distance from one fold's crest to the next.
        fold_length: f64 = 4000.0 => unit("m").limits(1.0, 1e7).log_slider(500.0, 5e4);
        /// Lines along which one side rises against the other.
        faults: Vec<Fault> = Vec::new() => at_most(Fault::MAX_COUNT);
        /// Rivers that come from beyond the map.
        inflows: Vec<Inflow> = Vec::new() => at_most(64);
        /// Where rivers leave: all along a `base` edge, which does not rise; at the lowest point of a `river` edge;
        /// nowhere on a `closed` one; and round to the far side with `wrap`. One value sets all four.
        edges: Edges = Edges::default() => shorthand();
        /// More places where rivers end. A map with no outlet at all drains to its lowest point.
        outlets: Vec<Outlet> = Vec::new() => at_most(256);
        /// The length of a step. By default it follows from the cells' size, the uplift and the erodibility.
        time_step: Option<f64> = None => unit("yr").limits(1e-3, 1e7).log_slider(10.0, 1e5).suggest(&[1000.0]);
        /// The years for each real second in the window, as far as the GPU can keep up.
        pace: f64 = 5e4 => unit("yr/s").limits(1e-3, 1e9).log_slider(100.0, 1e6);
    }
}

settings! {
    struct Fault {
        /// The trace, as two or more points in map coordinates.
        line: Vec<[f64; 2]> = vec![[0.0; 2], [1000.0; 2]] => at_most(Fault::MAX_POINTS).point().required();
        /// How fast the ground on the left of the line rises against that on its right. It dies out toward both ends.
        slip: f64 = 1.0 => unit("mm/yr").limits(-MAX_UPLIFT, MAX_UPLIFT).slider(-5.0, 5.0);
        /// The distance from the line at which the ground no longer moves.
        width: f64 = 5000.0 => unit("m").limits(1e-3, 1e7).log_slider(200.0, 5e4);
    }
}

settings! {
    struct Inflow {
        /// Where it enters, in map coordinates.
        at: [f64; 2] = [0.0; 2] => point().required();
        /// The area that it drains.
        area: f64 = 1000.0 => unit("km²").limits(0.0, 1e7).log_slider(1.0, 1e5);
    }
}

impl Fault {
    pub const MAX_COUNT: usize = 64;
    pub const MAX_POINTS: usize = 256;
}

impl EvolutionSettings {
    /// Settings that go on with the land as a carving left it.
    pub fn continuing(carve: &CarveSettings) -> Self {
        Self {
            uplift: carve.uplift.clone(),
            follow: carve.follow,
            erodibility: carve.erodibility.clone(),
            rain: carve.rain.clone(),
            area_exponent: carve.area_exponent,
            talus_angle: Field::uniform(carve.talus_angle),
            creep: carve.creep,
            variation: carve.variation,
            strata: carve.strata,
            strata_thickness: carve.strata_thickness,
            edges: carve.edges.clone(),
            outlets: carve.outlets.clone(),
            ..Self::default()
        }
    }

    pub fn has_outlets_of(&self, other: &Self) -> bool {
        self.edges == other.edges && self.outlets == other.outlets && self.sea_level == other.sea_level
    }

    /// Whether any slope is limited to a talus angle. At 90° none is.
    fn has_talus(&self) -> bool {
        self.talus_angle != Field::uniform(90.0)
    }

    /// `variation` and `strata`, with their defaults filled in.
    pub(super) fn rock_contrasts(&self) -> [f32; 2] {
        let is_bare = !self.has_talus() && self.creep == 0.0 && self.deposition == 0.0;
        [(self.variation, VARIATION), (self.strata, STRATA)]
            .map(|(given, usual)| given.unwrap_or(if is_bare { 0.0 } else { usual }) as f32)
    }

    /// Whether it is the stream power law alone.
    pub(super) fn is_plain(&self) -> bool {
        !self.has_talus() && self.creep == 0.0 && self.deposition == 0.0 && self.rock_contrasts() == [0.0; 2]
    }
}
