// Evaluates the hydrographs of sources and edges at the clock's time, and writes them into the inflow texture. A
// hydrograph is a discharge or a stage (a water level) over time.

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
// The points of all the hydrographs: a time in seconds (x), and a value (y).
@group(0) @binding(auto) var<storage> points: array<vec2f>;
@group(0) @binding(auto) var inflow: texture_storage_2d<r32float, write>;

// The threads in a row of the dispatch, as in `src/water/forcing.rs`.
const INFLOWS_PER_ROW = 4096u;
// A drain too slow to take anything, written in place of 0. It keeps the water step from skipping the cell of an idle
// source.
const IDLE_RATE = -1e-30;

// The index of a hydrograph's last point at or before `time`, or else of its first. It is a binary search of `range`.
fn point_before(range: vec2u, time: f32) -> u32 {
    var low = range.x;
    var high = range.y;
    for (var halving = 0; halving < 32 && high - low > 1u; halving++) {
        let middle = (low + high) / 2u;
        if points[middle].x <= time {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

// A hydrograph's value at `time`, interpolated linearly from `point` to the next. It is constant beyond its ends.
fn value_from(point: u32, range: vec2u, time: f32) -> f32 {
    let before = points[point];
    let after = points[min(point + 1u, range.y - 1u)];
    return before.y + (after.y - before.y) * saturate((time - before.x) / max(after.x - before.x, 1e-9));
}

// A hydrograph's mean from `start` to `end` seconds, so that a pulse shorter than a step still delivers all its water.
fn mean(range: vec2u, start: f32, end: f32) -> f32 {
    var point = point_before(range, start);
    if end <= start {
        return value_from(point, range, end);
    }
    var reached = clamp(points[point].x, start, end);
    var area = (reached - start) * points[point].y;
    for (; reached < end && point < range.y; point++) {
        let next = select(end, min(points[min(point + 1u, range.y - 1u)].x, end), point + 1u < range.y);
        area += (next - reached) * value_from(point, range, 0.5 * (reached + next));
        reached = next;
    }
    return area / (end - start);
}

@compute @workgroup_size(64, 1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = id.y * INFLOWS_PER_ROW + id.x;
    if index >= arrayLength(&inflow_cells) {
        return;
    }
    let inflow_cell = inflow_cells[index];
    let now = f32(clock.seconds) + f32(clock.nanoseconds) / 1e9;
    var sum = 0.0;
    for (var next = inflow_cell.terms.x; next < inflow_cell.terms.y; next++) {
        let term = terms[next];
        sum += term.weight * mean(term.points, now - term.span * clock.dt, now);
    }
    textureStore(inflow, inflow_cell.texel, vec4f(select(sum, IDLE_RATE, sum == 0.0)));
}
