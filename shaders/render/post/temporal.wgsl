// Temporal anti-aliasing with upscaling (Karis 2014). Each frame is drawn at another sub-pixel offset, and perhaps with
// fewer pixels than the picture. The history is reprojected by the camera's motion, clipped to the colours that the
// frame has nearby, and blended with it. Clipping is all that removes the past of things that move by themselves.

#import gpu/samplers
#import render/post/output

struct TemporalStep {
    // From this frame's normalised device coordinates, without its jitter, to the last frame's clip space. It is all
    // zero if there was no such frame.
    reprojection: mat4x4f,
    // The offset of this frame's samples from its pixels' centres, in drawn pixels.
    @size(16) jitter: vec2f,
}

@group(0) @binding(auto) var<uniform> temporal: TemporalStep;
@group(0) @binding(auto) var depths: texture_depth_2d;

// The share of a sample that falls on a pixel's centre, at rest and at `FAST_PIXELS` of motion in a frame. Each
// reprojection blurs the history, so it is kept for less long in motion.
const BLEND_AT_REST = 0.14;
const BLEND_IN_MOTION = 0.35;
const FAST_PIXELS = 6.0;
// exp(−2.29·d²) is close to a Blackman-Harris window that is 3.3 pixels wide.
const FILTER_SHARPNESS = 2.29;
// The history may be this many standard deviations from the neighbourhood's mean.
const CLIP_DEVIATIONS = 1.5;

// What the 3 × 3 samples around a point of the frame hold.
struct Neighbourhood {
    filtered: vec3f,
    low: vec3f,
    high: vec3f,
    // The reversed depth of the nearest surface, so that an edge moves with the thing in front.
    nearest_depth: f32,
}

// `centre` is the nearest sample, and `offset` leads from that sample to the point, in drawn pixels.
fn neighbourhood_at(centre: vec2i, offset: vec2f) -> Neighbourhood {
    var weighted = vec4f(0.0);
    var mean = vec3f(0.0);
    var mean_square = vec3f(0.0);
    var found = Neighbourhood(vec3f(0.0), vec3f(1e9), vec3f(0.0), 0.0);
    for (var index = 0; index < 9; index++) {
        let step = vec2i(index % 3, index / 3) - 1;
        let texel = clamp(centre + step, vec2i(0), vec2i(textureDimensions(frame)) - 1);
        let color = textureLoad(frame, texel, 0).rgb;
        let apart = vec2f(step) - offset;
        weighted += exp(-FILTER_SHARPNESS * dot(apart, apart)) * vec4f(color, 1.0);
        mean += color / 9.0;
        mean_square += color * color / 9.0;
        found.low = min(found.low, color);
        found.high = max(found.high, color);
        found.nearest_depth = max(found.nearest_depth, textureLoad(depths, texel, 0));
    }
    let spread = CLIP_DEVIATIONS * sqrt(max(mean_square - mean * mean, vec3f(0.0)));
    return Neighbourhood(
        weighted.rgb / weighted.a,
        max(found.low, mean - spread),
        min(found.high, mean + spread),
        found.nearest_depth,
    );
}

fn history_tap(point: vec2f, weight: f32) -> vec4f {
    return weight * vec4f(textureSampleLevel(history, linear, point / vec2f(textureDimensions(history)), 0.0).rgb, 1.0);
}

// Samples the history with a Catmull-Rom filter, in five bilinear taps that leave out its corners.
fn history_at(point: vec2f) -> vec3f {
    let base = floor(point - 0.5) + 0.5;
    let t = point - base;
    let before = t * (t * (1.0 - 0.5 * t) - 0.5);
    let after = t * t * (0.5 * t - 0.5);
    let inner = 1.0 - before - after;
    let middle = base + t * (0.5 + t * (2.0 - 1.5 * t)) / inner;
    let sum = history_tap(middle, inner.x * inner.y)
        + history_tap(vec2f(base.x - 1.0, middle.y), before.x * inner.y)
        + history_tap(vec2f(base.x + 2.0, middle.y), after.x * inner.y)
        + history_tap(vec2f(middle.x, base.y - 1.0), inner.x * before.y)
        + history_tap(vec2f(middle.x, base.y + 2.0), inner.x * after.y);
    return sum.rgb / sum.a;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(picture)) {
        return;
    }
    let size = vec2f(textureDimensions(picture));
    let drawn_size = vec2f(textureDimensions(frame));
    let uv = (vec2f(id.xy) + 0.5) / size;
    let in_frame = uv * drawn_size - temporal.jitter;
    let offset = fract(in_frame) - 0.5;
    let around = neighbourhood_at(vec2i(floor(in_frame)), offset);

    let clip = temporal.reprojection * vec4f((2.0 * uv - 1.0) * vec2f(1.0, -1.0), around.nearest_depth, 1.0);
    let last_uv = 0.5 + vec2f(0.5, -0.5) * clip.xy / max(clip.w, 1e-12);
    var color = around.filtered;
    if clip.w > 0.0 && all(last_uv == saturate(last_uv)) {
        let past = clamp(history_at(last_uv * size), around.low, max(around.low, around.high));
        // A sample counts by how near it falls to this pixel of the picture, which is what recovers detail finer than
        // the frame's pixels.
        let miss = offset * size / drawn_size;
        let nearness = max(exp(-FILTER_SHARPNESS * dot(miss, miss)), 0.1);
        let speed = saturate(length((last_uv - uv) * size) / FAST_PIXELS);
        let sample = textureLoad(frame, clamp(vec2i(floor(in_frame)), vec2i(0), vec2i(drawn_size) - 1), 0).rgb;
        color = mix(past, mix(color, sample, nearness), nearness * mix(BLEND_AT_REST, BLEND_IN_MOTION, speed));
    }
    textureStore(history_next, id.xy, vec4f(color, 1.0));
    store_picture(id.xy, vec2i(0), color);
}
