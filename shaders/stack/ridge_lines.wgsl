// The land under a tree of crest lines, which `src/stack/ridge_lines.rs` grows. Lengths are in radii.

#import stack/entry

struct RidgeSegment {
    start: vec2f,
    end: vec2f,
    // The height at each end, as a fraction of the summit's.
    heights: vec2f,
}

@group(0) @binding(auto) var<storage> segments: array<RidgeSegment>;

// A flank runs out this far for each unit of its height.
const FLANK_RUN = 0.56;

// Returns the height from 0 to 1 at a point. `radius` is in metres. The noises' scales are chosen for looks.
fn ridge_height(point: vec2f, radius: f32, roughness: f32) -> f32 {
    let warp = vec2f(fractal(point / 0.3, 0.3 * radius, 1u), fractal(point / 0.3, 0.3 * radius, 2u));
    // The summit stays where it was put.
    let warped = point + 0.11 * roughness * smoothstep(0.0, 0.2, length(point)) * warp;
    var highest = -1.0;
    for (var index = 0u; index < arrayLength(&segments); index++) {
        let crest = segments[index];
        let span = crest.end - crest.start;
        let run = max(length(span), 1e-9);
        // The highest cone over the point hangs from uphill of the segment's nearest point.
        let grade = clamp(FLANK_RUN * (crest.heights.y - crest.heights.x) / run, -0.95, 0.95);
        let offset = warped - crest.start;
        let aside = abs(offset.x * span.y - offset.y * span.x) / run;
        let t = saturate((dot(offset, span) / run + aside * grade * inverseSqrt(1.0 - grade * grade)) / run);
        highest = max(highest, mix(crest.heights.x, crest.heights.y, t) - distance(offset, t * span) / FLANK_RUN);
    }
    // The power makes the flanks concave, and the shift lets the foot run out smoothly.
    return pow(saturate((highest + 0.25) / 1.25) + 1e-9, 1.7);
}
