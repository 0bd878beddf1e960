// Chooses each cell's receiver among its lower neighbours on the filled surface, so that rivers never form a cycle.
// A lake that has a lower outlet than last step's finds it here, and drains over the following steps.

#import evolution/slopes
#import noise/value

@group(0) @binding(auto) var filled: texture_2d<i32>;
@group(0) @binding(auto) var receivers: texture_storage_2d<r32float, read_write>;
// The steepest slope of the filled surface.
@group(0) @binding(auto) var steepest_slopes: texture_storage_2d<r32float, write>;

const FACES = vec4f(0.0, 2.0, 4.0, 6.0);
const CORNERS = vec4f(1.0, 3.0, 5.0, 7.0);
// Under the plain law, a cell changes its receiver only for one that is this many times as steep. Divides would
// otherwise creep across steady land, a cell at a time, for tens of millions of years.
const CAPTURE_MARGIN = 1.3;
// Random weights take up to this fraction off each slope. Over many steps that shares the flow as several receivers do.
const JITTER = 0.63;
// Diagonals are weighted up, or valleys would favour the axes. It is fitted to the gradients of evolved land.
const DIAGONAL = 1.45;
// How strongly rivers are pushed to either side on slopes and on plains, and over how many cells. It makes them wind.
const BEND = 0.36;
const PLAIN_BEND = 1.3;
const BEND_CELLS = 5.0;
// The years in which those bends change.
const BEND_YEARS = 2e5;

// Four random weights, from the four bytes of a hash.
fn random_weights(bits: u32) -> vec4f {
    return 1.0 - JITTER * unpack4x8unorm(bits);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let drops = drops_around(filled, cell);
    var faces = drops.faces / grid.cell.xyxy;
    var corners = drops.corners / length(grid.cell);
    let last = textureLoad(receivers, cell).x;
    if IS_PLAIN {
        let margin = select(CAPTURE_MARGIN, 1.0, evolution.number == 1u);
        faces *= select(vec4f(1.0), vec4f(margin), vec4f(last) == FACES);
        corners *= select(vec4f(1.0), vec4f(margin), vec4f(last) == CORNERS);
    } else {
        let slope = steepest_of(drops);
        textureStore(steepest_slopes, cell, vec4f(slope));
        let bend = mix(PLAIN_BEND, BEND, smoothstep(0.01, 0.06, slope));
        let bits = hash_cell(cell, hash(evolution.seed) + evolution.number);
        let sway = bend * value_noise(vec2f(cell) / BEND_CELLS + evolution.year / BEND_YEARS, evolution.seed).yz;
        let diagonals = 0.7071 * vec2f(sway.x + sway.y, sway.y - sway.x);
        faces *= random_weights(bits) * exp(vec4f(sway, -sway));
        corners *= DIAGONAL * random_weights(hash(bits)) * exp(vec4f(diagonals, -diagonals));
    }
    let best = max_component(max(faces, corners));
    let directions = max(
        select(vec4f(-1.0), FACES, faces == vec4f(best)),
        select(vec4f(-1.0), CORNERS, corners == vec4f(best)),
    );
    if last != f32(OUTLET) {
        textureStore(receivers, cell, vec4f(select(f32(PIT), max_component(directions), best > 0.0)));
    }
}
