//! The `[carve]` table.

use crate::settings::{Choice, Entry, Field, Setting, Slot, Spec, choice, settings};

choice! {
    enum Edge { Base = "base", River = "river", Closed = "closed", Wrap = "wrap" }
}

settings! {
    struct CarveSettings {
        /// Off leaves the terrain uncarved, and keeps these values.
        enabled: bool = true;
        /// How long the land is carved, up to 10¹⁰ years, or `"steady"` for the steady state. Young land keeps its
        /// shape.
        years: Years = Years::Number(2e6);
        /// How fast the rock rises.
        uplift: Field = Field::uniform(1.0) => unit("mm/yr").limits(0.0, 1000.0).slider(0.0, 5.0);
        /// How far uplift follows the starting ground: at 1 the lowest ground stays, and the highest rises in full. Old
        /// land then keeps its ranges where they were drawn.
        follow: f64 = 0.0 => range(0.0, 1.0);
        /// K of the stream power law, for areas in m² and years. 0 prevents all erosion and deposition.
        erodibility: Field = Field::uniform(2e-5) => limits(0.0, 1.0).log_slider(1e-6, 1e-3);
        /// The weight of each cell in the drainage area, where 1 is its own area.
        rain: Field = Field::uniform(1.0) => limits(0.0, 1e4).slider(0.0, 4.0);
        /// m of the stream power law. A higher value makes large rivers flatter relative to small ones.
        area_exponent: f64 = 0.45 => limits(0.0, 1.0).slider(0.3, 0.6);
        /// Slopes steeper than this give way. 90 turns it off.
        talus_angle: f64 = 35.0 => unit("°").limits(1.0, 90.0).slider(10.0, 90.0);
        /// The hillslope diffusivity: how fast soil creeps downhill, which rounds ridges.
        creep: f64 = 0.01 => unit("m²/yr").limits(0.0, 1e4).slider(0.0, 1.0);
        /// How much the rock's erodibility and talus angle differ from place to place. By default 0.5. This, `strata`,
        /// `scree`, `deposits` and `incision` are 0 by default when talus and creep are both off.
        variation: Option<f64> = None => range(0.0, 1.0).suggest(&[VARIATION]);
        /// How far hard beds stand out as cliffs, and soft ones wear back as benches. By default 0.15.
        strata: Option<f64> = None => range(0.0, 1.0).suggest(&[STRATA]);
        /// How fully rubble fills the gullies and the feet of steep slopes. By default 0.4.
        scree: Option<f64> = None => range(0.0, 1.0).suggest(&[SCREE]);
        /// How deeply sediment buries the floor of a valley that drains 10 km². By default 12 m.
        deposits: Option<f64> = None => unit("m").limits(0.0, 1e3).slider(0.0, 60.0).suggest(&[DEPOSITS]);
        /// The depth of the gorge along a river that drains 10 km². By default 70 m.
        incision: Option<f64> = None => unit("m").limits(0.0, 2e3).slider(0.0, 200.0).suggest(&[INCISION]);
        /// The thickness of one bed.
        strata_thickness: f64 = 60.0 => unit("m").limits(1e-3, 1e5).log_slider(5.0, 500.0);
        /// Where rivers leave: all along a `base` edge, which does not rise; at the lowest point of a `river` edge;
        /// nowhere on a `closed` one; and round to the far side with `wrap`. One value sets all four.
        edges: Edges = Edges::default() => shorthand();
        /// Ground below this height is sea: rivers end there, and it stays as it is. By default `water.level`.
        sea_level: Option<f64> = None => unit("m").limits(-1e5, 1e5);
        /// More places where rivers end. A map with no outlet at all drains to its lowest point.
        outlets: Vec<Outlet> = Vec::new() => at_most(256);
    }
}

settings! {
    struct Edges {
        /// The top of the raster.
        north: Edge = Edge::Base;
        /// The bottom of the raster.
        south: Edge = Edge::Base;
        /// The right of the raster.
        east: Edge = Edge::Base;
        /// The left of the raster.
        west: Edge = Edge::Base;
    }
}

settings! {
    struct Outlet {
        /// The place, in map coordinates.
        at: [f64; 2] = [0.0; 2] => point().required();
    }
}

const VARIATION: f64 = 0.5;
const STRATA: f64 = 0.15;
const SCREE: f64 = 0.4;
const DEPOSITS: f64 = 12.0;
const INCISION: f64 = 70.0;

impl CarveSettings {
    /// Returns settings that cut gullies into land that keeps its shape and its cliffs. The default diffusion would
    /// only blur a map with fine cells.
    pub fn weathering() -> Self {
        Self {
            years: Years::Number(2e4),
            uplift: Field::uniform(0.0),
            creep: 2e-4,
            talus_angle: 45.0,
            ..Self::default()
        }
    }

    /// Returns the refinements, with their defaults filled in. Pure stream power has only those that are set
    /// explicitly.
    pub(super) fn refinements(&self) -> Refinements {
        let is_fluvial_only = self.talus_angle == 90.0 && self.creep == 0.0;
        let or = |given: Option<f64>, usual| given.unwrap_or(if is_fluvial_only { 0.0 } else { usual }) as f32;
        Refinements {
            variation: or(self.variation, VARIATION),
            strata: or(self.strata, STRATA),
            scree: or(self.scree, SCREE),
            deposits: or(self.deposits, DEPOSITS),
            incision: or(self.incision, INCISION),
        }
    }
}

/// The strengths of the effects that are added to the erosion law, as the settings of the same names give them.
pub(super) struct Refinements {
    pub variation: f32,
    pub strata: f32,
    pub scree: f32,
    pub deposits: f32,
    pub incision: f32,
}

impl Edges {
    /// Returns, for each axis, the edge at its start and the edge at its end.
    pub(super) fn by_axis(&self) -> [[Edge; 2]; 2] {
        [[self.west, self.east], [self.north, self.south]]
    }

    pub fn wraps(&self) -> [bool; 2] {
        self.by_axis().map(|[first, _]| first == Edge::Wrap)
    }
}

/// How long the land is carved: a number of years, or until it reaches a steady state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Years {
    Number(f64),
    Steady,
}

impl Choice for Years {
    fn names(&self) -> &'static [&'static str] {
        &["a number", "steady"]
    }

    fn chosen(&self) -> usize {
        usize::from(*self == Self::Steady)
    }

    fn choose(&mut self, index: usize) {
        *self = [CarveSettings::default().years, Self::Steady][index];
    }

    fn payload(&mut self) -> Option<Entry<'_>> {
        let Self::Number(years) = self else { return None };
        let spec = Spec::new("how_many", "How many years the land is carved.").limits(0.0, 1e10).log_slider(1e3, 1e7);
        Some(Entry { spec, slot: years.slot() })
    }

    fn has_bare_number(&self) -> bool {
        true
    }
}

impl Setting for Years {
    fn slot(&mut self) -> Slot<'_> {
        Slot::Choice(self)
    }
}
