//! The `water.edges` table.

use super::settings::{MAX_FLOW, MAX_LEVEL};
use crate::settings::{Choice, Entry, Series, Setting, Slot, Spec, Table, settings};

settings! {
    struct Edges {
        /// The top of the raster.
        north: Edge = Edge::default();
        /// The bottom of the raster.
        south: Edge = Edge::default();
        /// The right of the raster.
        east: Edge = Edge::default();
        /// The left of the raster.
        west: Edge = Edge::default();
    }
}

impl Edges {
    /// Whether west joins east, and north joins south.
    pub fn wraps(&self) -> [bool; 2] {
        [&self.west, &self.north].map(|edge| edge.condition == Condition::Wrap)
    }

    /// The west, east, north and south edge, each with its name.
    pub fn sides(&self) -> [(&'static str, &Edge); 4] {
        [("west", &self.west), ("east", &self.east), ("north", &self.north), ("south", &self.south)]
    }
}

/// One side of the map.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Edge {
    pub condition: Condition,
    /// The part that has the condition. The rest is a wall.
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Condition {
    /// Reflects: nothing passes.
    #[default]
    Wall,
    /// A free outfall.
    Open,
    /// Periodic, with the opposite side.
    Wrap,
    /// A stage hydrograph, in metres.
    Level(Series),
    /// An inflow hydrograph, in m³/s.
    Flow(Series),
    /// Normal depth on this slope, or on that of the terrain.
    Normal(Option<f64>),
    /// The outflow in m³/s at each level in metres.
    Rating(Series),
    /// A stage hydrograph through which waves leave.
    Sea(Series),
}

settings! {
    struct Span {
        /// Where the condition starts along the edge, as a map coordinate.
        from: Option<f64> = None;
        /// Where it ends.
        to: Option<f64> = None;
    }
}

impl Choice for Edge {
    fn names(&self) -> &'static [&'static str] {
        &["wall", "open", "wrap", "level", "flow", "normal", "rating", "sea"]
    }

    fn chosen(&self) -> usize {
        match self.condition {
            Condition::Wall => 0,
            Condition::Open => 1,
            Condition::Wrap => 2,
            Condition::Level(_) => 3,
            Condition::Flow(_) => 4,
            Condition::Normal(_) => 5,
            Condition::Rating(_) => 6,
            Condition::Sea(_) => 7,
        }
    }

    fn choose(&mut self, index: usize) {
        let zero = Series::Constant(0.0);
        let condition = match index {
            0 => Condition::Wall,
            1 => Condition::Open,
            2 => Condition::Wrap,
            3 => Condition::Level(zero),
            4 => Condition::Flow(zero),
            5 => Condition::Normal(None),
            6 => Condition::Rating(Series::Points(vec![[0.0, 0.0], [1.0, 10.0]])),
            _ => Condition::Sea(zero),
        };
        *self = Self { condition, span: Span::default() };
    }

    fn payload(&mut self) -> Option<Entry<'_>> {
        let level = |name, help| Spec::new(name, help).unit("m").limits(-MAX_LEVEL, MAX_LEVEL);
        let (spec, slot) = match &mut self.condition {
            Condition::Wall | Condition::Open | Condition::Wrap => return None,
            Condition::Level(series) => (level("level", "The height of the water beyond this edge."), series.slot()),
            Condition::Sea(series) => (level("sea", "The height of the sea beyond this edge."), series.slot()),
            Condition::Flow(series) => {
                let spec = Spec::new("flow", "The discharge that enters through the low part of this edge.");
                (spec.unit("m³/s").limits(-MAX_FLOW, MAX_FLOW).slider(-100.0, 1000.0), series.slot())
            }
            Condition::Normal(slope) => {
                let spec = Spec::new("normal", "The slope beyond this edge. By default that of the valley's floor.");
                (spec.limits(1e-9, 10.0).log_slider(1e-5, 0.1).suggest(&[1e-3]), slope.slot())
            }
            Condition::Rating(series) => {
                let spec = Spec::new("rating", "The discharge that leaves at each level of the water.");
                (spec.unit("m³/s").limits(0.0, MAX_FLOW).over_levels(), series.slot())
            }
        };
        Some(Entry { spec, slot })
    }

    fn options(&mut self) -> Option<&mut dyn Table> {
        let is_bare =
            matches!(self.condition, Condition::Wall | Condition::Open | Condition::Wrap | Condition::Normal(None));
        if is_bare { None } else { Some(&mut self.span) }
    }
}

impl Setting for Edge {
    fn slot(&mut self) -> Slot<'_> {
        Slot::Choice(self)
    }
}
