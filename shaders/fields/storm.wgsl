// The factor by which a storm multiplies the scene's rain. It is 1 if that rain does not change with time.

#import fields/grid

// A storm's mean over a span of time, as a blend of the two radar frames that the span may touch. A hyetograph is one
// frame of 1, with its intensity as the weight.
struct StormSpan {
    // The texel of `radar` at which each frame starts.
    corners: vec4i,
    weights: vec2f,
    // A texel of a frame covers a square of 2^shift cells a side.
    shift: u32,
}

struct StormSpans {
    step: StormSpan,
    coupling_interval: StormSpan,
}

@group(0) @binding(auto) var<storage> storm: StormSpans;
// An atlas of the frames, in mm/h.
@group(0) @binding(auto) var radar: texture_2d<f32>;

fn storm_factor_at(cell: vec2i, span: StormSpan) -> f32 {
    let texel = nearest_on_map(cell) >> vec2u(span.shift);
    let frames = vec2f(
        textureLoad(radar, span.corners.xy + texel, 0).x,
        textureLoad(radar, span.corners.zw + texel, 0).x,
    );
    return dot(frames, span.weights);
}
