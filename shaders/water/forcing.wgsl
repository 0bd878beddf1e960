// The forcing of the water: bed friction, rain, sources, evaporation and boundary conditions.

#import fields/rain
#import fields/storm
#import fields/water

// Whether a raster gives the friction.
override HAS_ROUGHNESS_MAP: bool;
// Whether a raster gives the steady rain.
override HAS_RAIN_PATTERN: bool;
// Whether the rain changes with time, and whether radar frames give it.
override HAS_STORM: bool;
override HAS_RADAR: bool;
// Whether the ground takes in rain up to a rate, or takes a fraction of it. `rain_loss` gives either.
override HAS_LOSS_RATE: bool;
override HAS_LOSS_FRACTION: bool;

// The codes of a free outfall, and of a stage boundary, which holds the water at a given level. A wall is 0.
const OPEN_EDGE = 1.0;
const LEVEL_EDGE = 2.0;

struct WaterForcing {
    // The code of the east, west, south and north edge.
    edges: vec4f,
    // Manning's n² if it is uniform, or 1 if the `roughness` texture gives it.
    manning_squared: f32,
    // The steady rain in m/s, before it is multiplied by its pattern.
    rain: f32,
    // The evaporation in m/s.
    evaporation: f32,
    // 1 if every cell must be computed, because another kernel has changed the water since the last step.
    is_all_active: u32,
    // The depth in metres that counts as a flood's arrival.
    arrival_depth: f32,
}

@group(0) @binding(auto) var<uniform> forcing: WaterForcing;
// On the map, what sources add in m/s. In a ghost cell, a stage boundary's level, or the drop beyond a free outfall.
@group(0) @binding(auto) var inflow: texture_2d<f32>;
// Manning's n² at each cell's east and south face.
@group(0) @binding(auto) var roughness: texture_2d<f32>;
@group(0) @binding(auto) var rain_loss: texture_2d<f32>;

// The storm in this step, which each thread reads once.
var<private> step_storm: StormSpan;

struct CellForcing {
    // At the east and the south face.
    manning_squared: vec2f,
    // In m/s.
    rain: f32,
    // The part of the rain that soaks in as it falls, in m/s.
    loss: f32,
    // The cell's texel of `inflow`.
    inflow: f32,
}

fn read_storm() {
    if HAS_STORM {
        step_storm = storm.step;
    }
}

// Whether no cell may be skipped. A storm may start over cells that were inactive.
fn is_all_active() -> bool {
    return (forcing.is_all_active != 0u) | (HAS_STORM && any(step_storm.weights > vec2f(0.0)));
}

fn forcing_at(cell: vec2i) -> CellForcing {
    var friction = vec2f(1.0);
    if HAS_ROUGHNESS_MAP {
        // The forcing's textures have a border of ghost cells, so their texels are offset by 1.
        friction = textureLoad(roughness, cell + 1, 0).xy;
    }
    var rain = 1.0;
    if HAS_RAIN_PATTERN {
        rain = rain_pattern_at(cell);
    }
    rain *= forcing.rain;
    if HAS_RADAR {
        rain *= storm_factor_at(cell, step_storm);
    } else if HAS_STORM {
        rain *= step_storm.weights.x;
    }
    var loss = 0.0;
    if HAS_LOSS_RATE {
        loss = min(rain, textureLoad(rain_loss, nearest_on_map(cell), 0).x);
    } else if HAS_LOSS_FRACTION {
        loss = rain * textureLoad(rain_loss, nearest_on_map(cell), 0).x;
    }
    return CellForcing(friction * forcing.manning_squared, rain, loss, textureLoad(inflow, cell + 1, 0).x);
}

// The bed elevation and the depth of a ghost cell, given its edge's code and the bed of the map's cell beside it.
// A free outfall is a dry cell that lies lower, and a stage boundary is filled to its level.
fn ghost_cell(kind: f32, beside: f32, level_or_drop: f32) -> vec2f {
    let open_or_wall = vec2f(select(WALL, beside - level_or_drop, kind == OPEN_EDGE), 0.0);
    return select(open_or_wall, vec2f(beside, max(level_or_drop - beside, 0.0)), kind == LEVEL_EDGE);
}
