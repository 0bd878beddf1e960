//! The `[water]` table.

use super::edge_settings::Edges;
use crate::settings::{Field, FileName, Series, settings};
use crate::system::{MAX_BUILDING_HEIGHT, MAX_RAIN};

/// The greatest magnitude of a water level, in metres.
pub(super) const MAX_LEVEL: f64 = 1e5;
/// The greatest magnitude of a discharge, in m³/s.
pub(super) const MAX_FLOW: f64 = 1e8;
/// The most sections, levees or culverts, whether the scene lists them or a file does.
pub(crate) const MAX_STRUCTURES: usize = 4096;
/// The most points in a line that a scene lists.
pub(crate) const MAX_LINE_POINTS: usize = 4096;

settings! {
    struct WaterSettings {
        /// Off freezes and hides the water, and keeps these values.
        enabled: bool = true;
        /// Rainfall: steady, or a storm as a hyetograph or as radar frames.
        rain: Field = Field::uniform(0.0) => unit("mm/h").limits(0.0, MAX_RAIN).slider(0.0, 500.0).amount().storm();
        /// Evaporation from every wet cell.
        evaporation: f64 = 0.0 => unit("mm/h").limits(0.0, 1e6).slider(0.0, 200.0);
        /// Manning's n, the bed's friction: 0.012 for concrete, 0.03 for a river, 0.1 for forest, 0 for none.
        manning: Field = Field::uniform(0.03) => limits(0.0, 10.0).slider(0.0, 0.2);
        /// Simulated seconds for each real one in the window, as far as the GPU can keep up.
        pace: f64 = 10.0 => unit("×").limits(1e-3, 1e6).log_slider(0.1, 3600.0);
        /// The depth of water everywhere.
        depth: Field = Field::uniform(0.0) => unit("m").limits(0.0, 2e4).slider(0.0, 20.0).amount().at_start();
        /// The velocity of that water toward the east and the north.
        velocity: [Field; 2] = Default::default() => unit("m/s").limits(-100.0, 100.0).slider(-5.0, 5.0).at_start();
        /// Fills all ground below this height.
        level: Option<f64> = None => unit("m").limits(-MAX_LEVEL, MAX_LEVEL).at_start();
        /// Starts rivers and lakes in the steady state for the initial rain. It needs an open edge or a sea for them to
        /// run to.
        flowing: bool = false => at_start();
        /// Rectangles in which the ground is filled to a level, such as a reservoir.
        pools: Vec<Pool> = Vec::new() => at_most(256).at_start();
        /// The boundary condition at each side of the map. One value, such as `"open"`, sets all four.
        edges: Edges = Edges::default() => shorthand();
        /// Springs and drains.
        sources: Vec<Source> = Vec::new() => at_most(1024);
        /// Walls along lines, which water passes only as over a weir.
        levees: Vec<Levee> = Vec::new() => at_most(MAX_STRUCTURES).or_file();
        /// Pipes and boxes that carry water from one place to another, in either direction.
        culverts: Vec<Culvert> = Vec::new() => at_most(MAX_STRUCTURES).or_file();
        /// The height of the building on each cell, or 0, as from a GeoJSON file of footprints. Water flows around a
        /// building, and its roof sheds its rain on the ground beside it.
        buildings: Field = Field::uniform(0.0) => unit("m").limits(0.0, MAX_BUILDING_HEIGHT).slider(0.0, 30.0).at_start();
        /// Lines whose discharge is recorded in `discharge.csv`.
        sections: Vec<Section> = Vec::new() => at_most(MAX_STRUCTURES).or_file();
        /// Places whose water level is recorded in `gauges.csv`, and whose speed in `gauge_speeds.csv`.
        gauges: Vec<Gauge> = Vec::new() => at_most(1024);
        /// The time between the rows of those tables.
        gauge_interval: f64 = 1.0 => unit("s").limits(1e-4, 1e9).log_slider(0.1, 600.0);
        /// Keeps the greatest speed and hazard and the time of arrival at every cell, and has a run write them with the
        /// velocity.
        maps: bool = false;
        /// The depth at which a flood counts as having arrived.
        arrival_depth: f64 = 0.05 => unit("m").limits(1e-6, 2e4).log_slider(0.001, 2.0);
        /// The time constant of the running average of depth, which the surface rules read.
        memory: f64 = 120.0 => unit("s").limits(1e-3, 1e9).log_slider(1.0, 3600.0);
        /// Skips dry land and still water. The result is the same either way, so turn it off only to measure the gain.
        sleep: bool = true;
    }
}

settings! {
    struct Pool {
        /// One corner, in map coordinates.
        from: [f64; 2] = [0.0; 2] => point().required();
        /// The opposite corner.
        to: [f64; 2] = [0.0; 2] => point().required();
        /// The height of the water's surface.
        level: f64 = 0.0 => unit("m").limits(-MAX_LEVEL, MAX_LEVEL).required();
    }
}

settings! {
    struct Source {
        /// The centre, in map coordinates.
        at: [f64; 2] = [0.0; 2] => point().required();
        /// The flow is shared among the cells within this distance, and always the one at the centre.
        radius: f64 = 0.0 => unit("m").limits(0.0, 1e7).slider(0.0, 200.0);
        /// The discharge. A negative value drains water, as long as there is any.
        flow: Series = Series::Constant(10.0) => unit("m³/s").limits(-MAX_FLOW, MAX_FLOW).slider(-100.0, 1000.0).required();
    }
}

settings! {
    struct Gauge {
        /// The heading of its column in `gauges.csv`.
        name: String = "gauge".into() => required();
        /// The place, in map coordinates.
        at: [f64; 2] = [0.0; 2] => point().required();
        /// Measured levels, which are plotted over the simulated ones.
        observed: Option<Series> = None => unit("m").limits(-MAX_LEVEL, MAX_LEVEL);
    }
}

settings! {
    struct Section {
        /// The heading of its column in `discharge.csv`.
        name: String = "section".into();
        /// Its points in map coordinates. Flow toward the right of the line is positive.
        line: Vec<[f64; 2]> = Vec::new() => point().at_most(MAX_LINE_POINTS).excludes("file");
        /// A GeoJSON file, each of whose lines is a section. A feature may have a `name`.
        file: Option<FileName> = None;
        /// Measured discharges, which are plotted over the simulated ones.
        observed: Option<Series> = None => unit("m³/s").limits(-MAX_FLOW, MAX_FLOW);
    }
}

settings! {
    struct Levee {
        /// Its points in map coordinates.
        line: Vec<[f64; 2]> = Vec::new() => point().at_most(MAX_LINE_POINTS).excludes("file");
        /// A GeoJSON file, each of whose lines is a levee. A feature may have a `crest`, or a height at each point.
        file: Option<FileName> = None;
        /// The height of its crest, on the terrain's datum.
        crest: Option<f64> = None => unit("m").limits(-MAX_LEVEL, MAX_LEVEL);
        /// The height at its last point, if the crest slopes.
        end_crest: Option<f64> = None => unit("m").limits(-MAX_LEVEL, MAX_LEVEL).needs("crest", &[]);
        /// The weir coefficient C in q = C·H^1.5.
        coefficient: f64 = 1.705 => unit("m^½/s").limits(0.1, 3.0).slider(1.0, 2.2);
        /// A gap that opens at a given time.
        breach: Option<Breach> = None;
    }
}

settings! {
    struct Breach {
        /// When it starts to open.
        time: f64 = 0.0 => unit("s").limits(0.0, 4e9).slider(0.0, 7200.0).required();
        /// How long it takes to cut down to its `level`.
        duration: f64 = 0.0 => unit("s").limits(0.0, 4e9).slider(0.0, 3600.0);
        /// Its length along the levee.
        width: f64 = 20.0 => unit("m").limits(1e-3, 1e7).log_slider(1.0, 500.0);
        /// Its middle is the levee's nearest point to this one. By default it is halfway along.
        at: Option<[f64; 2]> = None => point();
        /// The height of its bottom. By default that of the ground.
        level: Option<f64> = None => unit("m").limits(-MAX_LEVEL, MAX_LEVEL);
    }
}

settings! {
    struct Culvert {
        /// The heading of its column in `culverts.csv`.
        name: String = "culvert".into();
        /// One end, in map coordinates. Its invert is the ground there.
        from: Option<[f64; 2]> = None => point().excludes("file");
        /// The other end.
        to: Option<[f64; 2]> = None => point().excludes("file");
        /// A GeoJSON file, each of whose lines is a culvert. A feature may have a `name`, and any of the numbers below.
        file: Option<FileName> = None;
        /// A pipe's diameter, or a box's height.
        diameter: f64 = 1.0 => unit("m").limits(1e-3, 30.0).log_slider(0.2, 5.0);
        /// Makes it a box of this width.
        width: Option<f64> = None => unit("m").limits(1e-3, 100.0).log_slider(0.2, 10.0).suggest(&[2.0]);
        /// How many lie side by side.
        barrels: u32 = 1 => limits(1.0, 100.0).slider(1.0, 8.0);
        /// Manning's n inside it: 0.013 for concrete, and 0.024 for corrugated metal.
        manning: f64 = 0.013 => limits(0.0, 1.0).slider(0.008, 0.04);
        /// The loss at its entrance, in velocity heads: 0.2 if that is rounded, and 0.9 if it projects.
        entrance_loss: f64 = 0.5 => limits(0.0, 100.0).slider(0.0, 1.0);
        /// A flap gate lets water pass only from `from` to `to`.
        flap: bool = false;
    }
}
