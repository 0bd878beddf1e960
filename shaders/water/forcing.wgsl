// All that acts on the water from outside.

#import fields/water

// Whether a raster gives the friction or the rain.
override HAS_PATTERNS: bool;

const OPEN_EDGE = 1.0;
const LEVEL_EDGE = 2.0;

struct Conditions {
    // The kind of the east, west, south and north edge.
    edges: vec4f,
    // These two multiply the patterns.
    manning_squared: f32,
    rain: f32,
    // m/s.
    evaporation: f32,
    // Whether something else has changed the water since the last step.
    is_roused: u32,
}

@group(0) @binding(auto) var<uniform> conditions: Conditions;
// On the map, what sources add in m/s. On the ring, an edge's level, or the drop beyond an open one.
@group(0) @binding(auto) var inflow: texture_2d<f32>;
// xy: Manning's n² on the east and south faces. z: rain.
@group(0) @binding(auto) var forcing: texture_2d<f32>;

struct Force {
    manning_squared: vec2f,
    rain: f32,
    inflow: f32,
}

fn force_at(cell: vec2i) -> Force {
    var pattern = vec3f(1.0);
    if HAS_PATTERNS {
        pattern = textureLoad(forcing, cell + 1, 0).xyz;
    }
    return Force(pattern.xy * conditions.manning_squared, pattern.z * conditions.rain, textureLoad(inflow, cell + 1, 0).x);
}

// The ground and the depth of a cell of the ring, from the ground of the map's cell beside it. An open edge is a dry drop.
fn edge_cell(kind: f32, beside: f32, level_or_drop: f32) -> vec2f {
    let open_or_wall = vec2f(select(WALL, beside - level_or_drop, kind == OPEN_EDGE), 0.0);
    return select(open_or_wall, vec2f(beside, max(level_or_drop - beside, 0.0)), kind == LEVEL_EDGE);
}
