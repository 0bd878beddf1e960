//! The kinds of entry. Each is a `settings!` table that implements `Operation`, in a file of its own, and a line here.

mod basin;
mod carve;
mod cliff;
mod crater;
mod curve;
mod detail;
mod evolve;
mod mountain;
mod noise;
mod pad;
mod plateau;
mod ridge;
mod river;
mod road;
mod sculpt;
mod smooth;
mod stamp;
mod terrace;
mod thermal;
mod valley;
mod volcano;
mod warp;

pub(crate) use sculpt::{BrushStroke, StrokeTool};

use super::Bounds;
use super::spline::PathSettings;
use super::step::Step;
use crate::error::Result;
use crate::fields::{Grid, Spring};
use crate::settings::Table;

/// What a kind of entry does.
pub(super) trait Operation: Table {
    /// Changes `step.heights`, and draws the footprint unless the entry covers the map.
    fn apply(&self, step: &mut Step) -> Result<()>;

    /// The ground that it reads to write `written`, which a tile of a build needs as its halo. Whatever else it reads
    /// of the map must go through `Step::overview`.
    fn reads(&self, written: Bounds, _: &Grid) -> Bounds {
        written
    }

    /// Replaces defaults that would not suit a new entry in the window.
    fn suggest(&mut self, _: &Suggestion) {}

    fn is_slow(&self) -> bool {
        false
    }

    /// Whether it leaves loose sand, which the world then keeps.
    fn leaves_sand(&self) -> bool {
        false
    }

    /// The path that it follows, and its width in metres.
    fn path(&self) -> Option<(&PathSettings, f64)> {
        None
    }

    /// The source of the water that it carries.
    fn spring(&self, _: &Grid) -> Option<Spring> {
        None
    }

    fn strokes(&mut self) -> Option<&mut Vec<BrushStroke>> {
        None
    }
}

/// The place of a new entry.
pub(super) struct Suggestion<'a> {
    pub grid: &'a Grid,
    /// In metres east and south of the north-west corner.
    pub centre: [f64; 2],
}

impl Suggestion<'_> {
    /// A fraction of the map's shorter side, in metres, to two significant digits.
    pub fn length(&self, fraction: f64) -> f64 {
        let metres = fraction * self.grid.extent()[0].min(self.grid.extent()[1]);
        format!("{metres:.1e}").parse().unwrap_or(metres)
    }

    /// The map point at an offset to the east and the south, in fractions of the map's shorter side.
    pub fn point(&self, offset: [f64; 2]) -> [f64; 2] {
        let within = |axis: usize| (self.centre[axis] + self.length(offset[axis])).clamp(0.0, self.grid.extent()[axis]);
        self.grid.rounded(self.grid.to_map([0, 1].map(within)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Group {
    Shape,
    Spline,
    /// It acts on the whole map.
    Filter,
    /// It acts on the whole map but for the channels of rivers.
    Erosion,
    Sculpt,
}

pub(crate) struct KindInfo {
    pub name: &'static str,
    pub group: Group,
    pub help: &'static str,
}

macro_rules! kinds {
    ($(#[doc = $help:literal] $module:ident::$kind:ident, $group:ident;)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub(super) enum Kind {
            $($kind(Box<$module::$kind>),)*
        }

        pub(super) const KIND_NAMES: &[&str] = &[$(stringify!($module)),*];
        pub(crate) const KINDS: &[KindInfo] =
            &[$(KindInfo { name: stringify!($module), group: Group::$group, help: $help.trim_ascii() }),*];

        impl Kind {
            /// The defaults of one of `KINDS`.
            pub fn new(index: usize) -> Self {
                [$(|| Self::$kind(Box::default())),*][index]()
            }

            pub fn index(&self) -> usize {
                [$(matches!(self, Self::$kind(_))),*].iter().position(|is_it| *is_it).unwrap_or_default()
            }

            pub fn operation(&self) -> &dyn Operation {
                match self {
                    $(Self::$kind(keys) => &**keys,)*
                }
            }

            pub fn operation_mut(&mut self) -> &mut dyn Operation {
                match self {
                    $(Self::$kind(keys) => &mut **keys,)*
                }
            }
        }
    };
}

kinds! {
    /// A summit with ridges and spurs.
    mountain::Mountain, Shape;
    /// A level top with steep sides.
    plateau::Plateau, Shape;
    /// A closed bowl with a level rim, for a lake.
    basin::Basin, Shape;
    /// A concave cone with gullies and a crater.
    volcano::Volcano, Shape;
    /// An impact's bowl, rim and ejecta.
    crater::Crater, Shape;
    /// A heightmap from a file.
    stamp::Stamp, Shape;
    /// Any generator, over the map or in one place.
    noise::Noise, Shape;
    /// A crest with spurs on both sides.
    ridge::Ridge, Spline;
    /// A valley of any shape from V to U, whose floor only falls.
    valley::Valley, Spline;
    /// A scarp that raises the ground on its left.
    cliff::Cliff, Spline;
    /// A channel whose bed only falls, with a spring at its first point.
    river::River, Spline;
    /// A road of limited grade, with cut and fill.
    road::Road, Spline;
    /// A level site with a ditch that drains it.
    pad::Pad, Spline;
    /// Level treads and steep risers.
    terrace::Terrace, Filter;
    /// A Gaussian blur.
    smooth::Smooth, Filter;
    /// Maps each height to another.
    curve::Curve, Filter;
    /// Shifts the ground sideways by noise.
    warp::Warp, Filter;
    /// Cuts valleys in one go, as `[carve]` does.
    carve::Carve, Erosion;
    /// Steps uplift and rivers through time as `[evolution]` does, and ice, wind, waves, meanders or lava if asked.
    evolve::Evolve, Erosion;
    /// Slopes slump to their talus angle.
    thermal::Thermal, Erosion;
    /// Gullies, ledges and scree that keep the shape.
    detail::Detail, Erosion;
    /// Brush strokes, which replay at any size.
    sculpt::Sculpt, Sculpt;
}
