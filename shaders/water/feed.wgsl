// Writes the present flow of sources and edges, and the present level of edges, into the forcing.

#import water/time

// A texel of the forcing, whose z is the sum of a run of terms.
struct Feed {
    force: vec4f,
    texel: vec2u,
    terms: vec2u,
}

// A weight times the series in a run of points.
struct Term {
    points: vec2u,
    weight: f32,
    // How far back into the step the series is read: a flow at its middle, a level at its end.
    lag: f32,
}

@group(0) @binding(auto) var<uniform> clock: Clock;
@group(0) @binding(auto) var<storage> feeds: array<Feed>;
@group(0) @binding(auto) var<storage> terms: array<Term>;
@group(0) @binding(auto) var<storage> points: array<vec2f>;
@group(0) @binding(auto) var forcing: texture_storage_2d<rgba32float, write>;

// As in `water/forcing.rs`.
const FEEDS_PER_ROW = 4096u;

// Linear between points, and level beyond them.
fn series(run: vec2u, time: f32) -> f32 {
    var low = run.x;
    var high = run.y - 1u;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if points[middle].x <= time {
            low = middle;
        } else {
            high = middle;
        }
    }
    let before = points[low];
    let after = points[high];
    return before.y + (after.y - before.y) * saturate((time - before.x) / max(after.x - before.x, 1e-9));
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
        sum += term.weight * series(term.points, now - term.lag * clock.dt);
    }
    textureStore(forcing, feed.texel, vec4f(feed.force.xy, sum, feed.force.w));
}
