// Lowers the rock to its notch, lets the face above it fail, and trades sand between the bed and the drift.

#import coast/model

@group(0) @binding(auto) var sand: texture_storage_2d<r32float, read_write>;
// The rise of the ground and of its soil.
@group(0) @binding(auto) var scratch: texture_storage_2d<rg32float, write>;

// A platform deepens toward this many metres, as its notch passes the shore by some `PLATFORM_WIDTH` metres.
const PLATFORM_DEPTH = 4.0;
const PLATFORM_WIDTH = 80.0;
// Above this exposure a beach is lower, by `SCOUR` metres for each unit.
const SHELTERED = 0.66;
const SCOUR = 30.0;
// The fraction of the way to its profile that a beach goes, while an open coast retreats by one cell.
const RELAXATION = 1.0;
// The fraction of the drift that is lost to deep water in that time.
const OFFSHORE_LOSS = 0.02;

// The highest that rock with this notch can stand over the sea.
fn highest_rock(notch: f32, slope: f32) -> f32 {
    let inland = wave_reach() - notch;
    let platform = -PLATFORM_DEPTH * (1.0 - exp(min(inland, 0.0) / PLATFORM_WIDTH));
    return select(1e9, select(platform, inland * slope, inland > 0.0), notch > FAILED);
}

// The highest that a cell can stand over the neighbours that are part of a cliff.
fn highest_face(cell: vec2i, slope: f32) -> f32 {
    var highest = 1e9;
    for (var index = 0; index < 9; index++) {
        let offset = vec2i(index % 3, index / 3) - 1;
        let rest = max(elevation_at(cell + offset), 0.0) + slope * length(vec2f(offset) * grid.cell);
        highest = select(highest, min(highest, rest), index != 4 && shore_at(cell + offset).notch > 0.0);
    }
    return highest;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    var here = shore_at(cell);
    let elevation = elevation_at(cell);
    let thickness = textureLoad(sand, cell).x;
    let slope = cliff_slope_at(cell);
    let excess = elevation - thickness - min(highest_rock(here.notch, slope), highest_face(cell, slope));
    let fallen = max(excess, 0.0) * (1.0 - ground_at(cell).hardness);
    here.notch = max(here.notch, select(0.0, FAILED, fallen > 0.0));
    here.load += coast.beaches * fallen;

    let cells_of_retreat = min(coast.retreat / grid.cell.x, 0.5);
    let profile = BERM_HEIGHT - 0.1 * pow(max(here.offshore, 1e-3), 2.0 / 3.0)
        - SCOUR * max(here.exposure - SHELTERED, 0.0);
    let wanted = f32(here.exposure > 0.0) * RELAXATION * cells_of_retreat * (profile - (elevation - fallen));
    let laid = clamp(wanted, -thickness, here.load);
    here.load = (here.load - laid) * (1.0 - OFFSHORE_LOSS * cells_of_retreat);
    store_shore(cell, here);
    textureStore(sand, cell, vec4f(thickness + laid));
    textureStore(scratch, cell, vec4f(laid - fallen));
}
