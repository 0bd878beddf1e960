// Finds the sand that slips between each cell and those one stride to its east and south.

#import dunes/model

@group(0) @binding(auto) var mobility: texture_2d<f32>;
// The metres that go east (x) and south (y).
@group(0) @binding(auto) var scratch: texture_storage_2d<rg32float, write>;

// The tangent of the angle of repose, which is 30.8°.
const REPOSE = 0.596;
// Sand that the wind moves also creeps downhill. This is its diffusion number for a slab of one cell's side.
const CREEP = 1.4;

fn slipped(cell: vec2i, here: vec2f, axis: vec2i) -> f32 {
    let along = dune.stride * axis;
    let across = along.yx;
    let there = layers_near(cell + along, here.y);
    let fall = (here.x - there.x) + (here.y - there.y);
    // The whole gradient counts, so that a slip face stands at one angle in every direction.
    let sideways = (rise_to(cell + across, here) - rise_to(cell - across, here))
        + (rise_to(cell + along + across, here) - rise_to(cell + along - across, here));
    let runs = vec2f(dot(vec2f(along), grid.cell), dot(vec2f(across), grid.cell));
    let slope = length(vec2f(fall, 0.25 * sideways) / runs);
    let creep = f32(dune.stride == 1) * CREEP * dune.slab / runs.x * textureLoad(mobility, cell, 0).x;
    let moved = 0.24 * fall * max(creep, 1.0 - REPOSE / max(slope, 1e-6));
    let is_linked = select(on_map(cell + along), all(along < grid.size), WRAPS);
    // No face takes more than a quarter of a cell's sand.
    return f32(is_linked) * whole_quanta(clamp(moved, -0.25 * there.x, 0.25 * here.x));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if on_map(cell) {
        let here = textureLoad(layers, cell, 0).xy;
        textureStore(scratch, cell, vec4f(slipped(cell, here, EAST), slipped(cell, here, SOUTH), 0.0, 0.0));
    }
}
