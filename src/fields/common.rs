//! The fields that more than one folder reads. `shaders/fields/` binds them.
//! A field that only one system uses is declared in that system's folder.

use super::field;

/// The bed elevation that marks a wall in `SurfaceWater`: a cell that water cannot enter, such as one for which the
/// heightmap has no data. No water surface ever rises above it.
pub(crate) const WALL: f32 = 1e9;
/// The bed elevation that marks a building. It is a wall too, but the terrain has data under it.
pub(crate) const BUILDING: f32 = 2e9;

field! {
    /// The ground. Its height is `base + change`, kept as two numbers because one step's erosion is far below the
    /// precision of an `f32` on a mountain.
    struct Ground {
        /// The height at time 0, or after the latest geological step, in metres.
        base,
        /// The rise since then, in metres.
        change,
        /// The thickness of loose material over the bedrock, in metres.
        soil,
        /// The protection from erosion, from 0 to 1.
        hardness,
    }
    name: "ground",
    ghost_cells: false,
    buffering: Single,
    persistence: SavedAndUndone,
    stores: Ground = base + change,
}

impl Ground {
    /// The present height in metres.
    pub fn height(&self) -> f32 {
        (f64::from(self.base) + f64::from(self.change)) as f32
    }
}

field! {
    /// Shallow water on a staggered grid: the depth at a cell's centre, and the velocities at two of its faces.
    struct SurfaceWater {
        /// The bed elevation in metres, or `WALL`.
        ground,
        /// The depth in metres.
        depth,
        /// The velocity through the east face, in m/s toward the east.
        east_velocity,
        /// The velocity through the south face, in m/s toward the south.
        south_velocity,
    }
    name: "water",
    ghost_cells: true,
    buffering: Double,
    persistence: SavedAndUndone,
    stores: Water = depth,
}

field! {
    /// Sediment that is suspended in the water.
    struct Sediment {
        /// The thickness of ground that it would make, in metres.
        thickness,
    }
    name: "sediment",
    ghost_cells: true,
    buffering: Double,
    persistence: SavedAndUndone,
    stores: Ground = thickness,
}

field! {
    /// The running average of the water's depth, which tells the surface rules where water has been lately.
    struct MeanDepth {
        /// The average in metres.
        depth,
    }
    name: "water_mean",
    ghost_cells: false,
    buffering: Single,
    persistence: SavedAndUndone,
    stores: Nothing,
}

field! {
    /// The greatest values that the flow has had at any step, and when it arrived.
    struct Peaks {
        /// In metres.
        depth,
        /// In m/s.
        speed,
        /// The depth times the speed, in m²/s.
        hazard,
        /// The time in seconds at which the depth first passed `water.arrival_depth`. It is 0 until then, and never
        /// after.
        arrival,
    }
    name: "peaks",
    ghost_cells: false,
    buffering: Double,
    persistence: SavedAndUndone,
    stores: Nothing,
}

field! {
    /// Snow on the ground.
    struct Snowpack {
        /// The snow water equivalent, in metres.
        water_equivalent,
    }
    name: "snowpack",
    ghost_cells: false,
    buffering: Double,
    persistence: Saved,
    stores: Water = water_equivalent,
}

field! {
    /// Water in the soil.
    struct SoilWater {
        /// The water held, in metres.
        depth,
        /// The running average of the fraction of the soil's capacity that is filled.
        mean_saturation,
    }
    name: "soil_water",
    ghost_cells: false,
    buffering: SharedScratch,
    persistence: Saved,
    stores: Water = depth,
}

field! {
    /// Wildfire and its scar.
    struct Burn {
        /// The seconds since the cell ignited, sped up by `fire.time_lapse`. It is 0 before that, and becomes the
        /// marker `EXTINGUISHED` of `shaders/fire/fuel.wgsl` when the fire goes out.
        age,
        /// The scar, from 1 when it is fresh to 0 when it has healed.
        scar,
    }
    name: "burn",
    ghost_cells: false,
    buffering: SharedScratch,
    persistence: SavedAndUndone,
    stores: Nothing,
}

field! {
    /// The vegetation as erosion and fire see it. Each channel is from 0 to 1.
    struct PlantCover {
        /// How well roots bind the soil.
        root_strength,
        /// The fuel load.
        fuel,
        /// The fraction of the ground that trees cover.
        trees,
        /// The surface rules' estimate of the moisture, for a world with no soil water.
        moisture,
    }
    name: "plant_cover",
    ghost_cells: false,
    buffering: Single,
    persistence: Saved,
    stores: Nothing,
}

field! {
    /// What carving, the erosion over geological time before the world starts, found for each cell. It is allocated
    /// only in a world that was carved or has evolved. Evolution overwrites it.
    struct Geology {
        /// The area that drains through the cell, in m², weighted by `carve.rain`.
        drainage,
        /// The rock eroded from it, in metres.
        wear,
        /// The scree and sediment deposited on it, in metres.
        deposit,
        /// The wear, scaled from 0 where it is least to 1 where it is greatest.
        relative_wear,
    }
    name: "geology",
    ghost_cells: false,
    buffering: Single,
    persistence: Saved,
    stores: Nothing,
}

field! {
    /// How fast the water erodes the ground. It is allocated only while a surface rule or an overlay reads it.
    struct Scour {
        /// The ground's change when the rate was last updated, less what brushes did, in metres.
        last_change,
        /// The running average, in m/s.
        rate,
    }
    name: "scour",
    ghost_cells: false,
    buffering: SharedScratch,
    persistence: SavedAndUndone,
    stores: Nothing,
}

field! {
    /// What has happened to the rock since the land began to evolve through geological time.
    struct RockColumn {
        /// The uplift, in metres.
        uplift,
        /// The rock that rivers and landslides took, less what they deposited, in metres.
        erosion,
        /// The running average of that erosion, in metres a year.
        erosion_rate,
        /// The hardness of the exposed bed, from -1 to 1.
        bed,
    }
    name: "rock_column",
    ghost_cells: false,
    buffering: Double,
    persistence: SavedAndUndone,
    stores: Nothing,
}

field! {
    /// The neighbour that a cell drains to, as the land evolves.
    struct Receiver {
        /// One of the eight directions, from 0 for the east and on clockwise, or else 8 at an outlet.
        direction,
    }
    name: "receivers",
    ghost_cells: false,
    buffering: Single,
    persistence: Saved,
    stores: Nothing,
}

impl Receiver {
    pub const OUTLET: Self = Self { direction: 8.0 };
}

field! {
    /// Glacier ice, as it is drawn and as it melts. It lies on the ground, and is no part of it.
    struct Ice {
        /// In metres.
        thickness,
        /// The gain at its surface, in metres of ice a year. It is negative where the ice melts.
        balance,
        /// Its depth-averaged speed, in metres a year.
        speed,
        /// How fully debris covers it, from 0 to 1.
        dirt,
    }
    name: "ice",
    ghost_cells: false,
    buffering: Single,
    persistence: SavedAndUndone,
    stores: Nothing,
}

impl Ice {
    /// The density of ice over that of water.
    pub const RELATIVE_DENSITY: f32 = 0.917;
}

field! {
    /// The top of the ground that is loose sand: dunes, beaches and point bars.
    struct Sand {
        /// In metres.
        thickness,
    }
    name: "sand",
    ghost_cells: false,
    buffering: Single,
    persistence: SavedAndUndone,
    stores: Nothing,
}

field! {
    /// The top of the ground that has been erupted.
    struct Lava {
        /// The thickness that is still molten, in metres.
        molten,
        /// Its heat, from 1 at the vent toward 0.
        heat,
        /// The thickness of lava that has set and of tephra, in metres.
        rock,
        /// From 1 where the ground has just been covered to 0 where it has weathered.
        freshness,
    }
    name: "lava",
    ghost_cells: false,
    buffering: Double,
    persistence: SavedAndUndone,
    stores: Nothing,
}

field! {
    /// The part of the ground's change that brushes made, which is neither erosion nor deposition.
    /// It is allocated at the first brush stroke.
    struct Sculpted {
        /// The rise in metres.
        rise,
    }
    name: "sculpted",
    ghost_cells: false,
    buffering: Single,
    persistence: SavedAndUndone,
    stores: Nothing,
}

field! {
    /// Two channels that any kernel may overwrite, and the back buffer of every `Buffering::SharedScratch` field.
    struct Scratch {
        x,
        y,
    }
    name: "scratch",
    ghost_cells: false,
    buffering: Single,
    persistence: Transient,
    stores: Nothing,
}
