// Evaluates the hydrographs of sources and edges at the clock's time, and writes them into the inflow texture. A
// hydrograph is a discharge or a stage (a water level) over time.

#import fields/series
#import fields/time

// A texel of the inflow texture, whose value is the sum of some terms.
struct InflowCell {
    texel: vec2u,
    // The range of its terms in `terms`.
    terms: vec2u,
}

// A weight times one hydrograph.
struct InflowTerm {
    // The range of the hydrograph's times and values in `points`.
    points: vec2u,
    weight: f32,
    // The fraction of the step that the hydrograph is averaged over: 1 for a discharge, and 0 for a stage.
    span: f32,
}

@group(0) @binding(auto) var<uniform> clock: ClockUniform;
@group(0) @binding(auto) var<storage> inflow_cells: array<InflowCell>;
@group(0) @binding(auto) var<storage> terms: array<InflowTerm>;
@group(0) @binding(auto) var inflow: texture_storage_2d<r32float, write>;

// The threads in a row of the dispatch, as in `src/water/forcing.rs`.
const INFLOWS_PER_ROW = 4096u;
// A drain too slow to take anything, written in place of 0. It keeps the water step from skipping the cell of an idle
// source.
const IDLE_RATE = -1e-30;

@compute @workgroup_size(64, 1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = id.y * INFLOWS_PER_ROW + id.x;
    if index >= arrayLength(&inflow_cells) {
        return;
    }
    let inflow_cell = inflow_cells[index];
    let now = seconds_of(clock);
    var sum = 0.0;
    for (var next = inflow_cell.terms.x; next < inflow_cell.terms.y; next++) {
        let term = terms[next];
        sum += term.weight * series_mean(term.points, now - term.span * clock.dt, now);
    }
    textureStore(inflow, inflow_cell.texel, vec4f(select(sum, IDLE_RATE, sum == 0.0)));
}
