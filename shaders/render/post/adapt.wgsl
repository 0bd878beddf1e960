// Auto-exposure: finds the stops that bring the picture's geometric mean luminance, weighted toward its centre, to a
// middle grey. The scene's own `exposure` comes on top of them.

#import gpu/srgb

struct AdaptationStep {
    // The fraction of those stops that is applied.
    strength: f32,
    // The fraction of the way from the last frame's value to the new one.
    rate: f32,
}

@group(0) @binding(auto) var<uniform> adapting: AdaptationStep;
// A level of the bloom's pyramid, a few texels wide.
@group(0) @binding(auto) var level: texture_2d<f32>;
@group(0) @binding(auto) var<storage, read_write> adaptation: f32;

const TARGET_LUMINANCE = 0.2;
const MAX_STOPS = 4.0;

@compute @workgroup_size(1)
fn main() {
    let size = textureDimensions(level);
    var sum = vec2f(0.0);
    for (var index = 0u; index < size.x * size.y; index++) {
        let texel = vec2u(index % size.x, index / size.x);
        let from_centre = (vec2f(texel) + 0.5) / vec2f(size) - 0.5;
        let luminance = max(luminance_of(textureLoad(level, texel, 0).rgb), 1e-6);
        sum += exp(-4.0 * dot(from_centre, from_centre)) * vec2f(log2(TARGET_LUMINANCE / luminance), 1.0);
    }
    adaptation = mix(adaptation, adapting.strength * clamp(sum.x / sum.y, -MAX_STOPS, MAX_STOPS), adapting.rate);
}
