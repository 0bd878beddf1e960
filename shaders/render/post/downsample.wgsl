// Box-filters radiance to a smaller size, for bloom and auto-exposure.

#import gpu/samplers

@group(0) @binding(auto) var larger: texture_2d<f32>;
@group(0) @binding(auto) var smaller: texture_storage_2d<rgba16float, write>;

// The most bilinear taps along each side of the box.
const MAX_TAPS = 8u;
// A brighter tap is cut down to this, or a glint that lasts one frame would flash as a halo.
const MAX_BLOOM_RADIANCE = 60.0;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(smaller);
    if any(id.xy >= size) {
        return;
    }
    // The box is half as wide again as a texel, which keeps a moving highlight from pulsing.
    let taps = clamp((3u * textureDimensions(larger).y + 4u * size.y - 1u) / (4u * size.y), 1u, MAX_TAPS);
    var sum = vec3f(0.0);
    for (var index = 0u; index < taps * taps; index++) {
        let offset = 1.5 * ((vec2f(vec2u(index % taps, index / taps)) + 0.5) / f32(taps) - 0.5);
        let tap = textureSampleLevel(larger, linear, (vec2f(id.xy) + 0.5 + offset) / vec2f(size), 0.0).rgb;
        sum += clamp(tap, vec3f(0.0), vec3f(MAX_BLOOM_RADIANCE));
    }
    textureStore(smaller, id.xy, vec4f(sum / f32(taps * taps), 1.0));
}
