// Writes the present flow of sources and edges, and the present level of edges, into the inflow.

#import fields/time

// A texel of the inflow, which is the sum of a run of terms.
struct Feed {
    texel: vec2u,
    terms: vec2u,
}

// A weight times the series in a run of points.
struct Term {
    points: vec2u,
    weight: f32,
    // The share of the step that it is averaged over: all for a flow, and only the end for a level.
    span: f32,
}

@group(0) @binding(auto) var<uniform> clock: Clock;
@group(0) @binding(auto) var<storage> feeds: array<Feed>;
@group(0) @binding(auto) var<storage> terms: array<Term>;
@group(0) @binding(auto) var<storage> points: array<vec2f>;
@group(0) @binding(auto) var inflow: texture_storage_2d<r32float, write>;

// As in `water/forcing.rs`.
const FEEDS_PER_ROW = 4096u;
// A drain too slow to take anything. It keeps a source that is not flowing yet from falling asleep.
const IDLING = -1e-30;

// The last point at or before a time, or else the first.
fn point_before(run: vec2u, time: f32) -> u32 {
    var low = run.x;
    var high = run.y;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if points[middle].x <= time {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

// Linear from a point to the next, and level beyond the ends.
fn value_from(point: u32, run: vec2u, time: f32) -> f32 {
    let before = points[point];
    let after = points[min(point + 1u, run.y - 1u)];
    return before.y + (after.y - before.y) * saturate((time - before.x) / max(after.x - before.x, 1e-9));
}

// The mean over a span, so that a pulse shorter than a step still delivers all its water.
fn mean(run: vec2u, start: f32, end: f32) -> f32 {
    var point = point_before(run, start);
    if end <= start {
        return value_from(point, run, end);
    }
    var reached = clamp(points[point].x, start, end);
    var area = (reached - start) * points[point].y;
    for (; reached < end; point++) {
        let next = select(end, min(points[min(point + 1u, run.y - 1u)].x, end), point + 1u < run.y);
        area += (next - reached) * value_from(point, run, 0.5 * (reached + next));
        reached = next;
    }
    return area / (end - start);
}

@compute @workgroup_size(64, 1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = id.y * FEEDS_PER_ROW + id.x;
    if index >= arrayLength(&feeds) {
        return;
    }
    let feed = feeds[index];
    let now = f32(clock.seconds) + f32(clock.nanoseconds) / 1e9;
    var sum = 0.0;
    for (var next = feed.terms.x; next < feed.terms.y; next++) {
        let term = terms[next];
        sum += term.weight * mean(term.points, now - term.span * clock.dt, now);
    }
    textureStore(inflow, feed.texel, vec4f(select(sum, IDLING, sum == 0.0)));
}
