// One step up the bloom's pyramid: blends a level with a blurred copy of all the coarser ones. The weights sum to 1, so
// bloom moves light and adds none.

#import gpu/samplers

@group(0) @binding(auto) var level: texture_2d<f32>;
@group(0) @binding(auto) var coarser: texture_2d<f32>;
@group(0) @binding(auto) var blended: texture_storage_2d<rgba16float, write>;

const COARSER_SHARE = 0.65;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(blended);
    if any(id.xy >= size) {
        return;
    }
    var blurred = vec3f(0.0);
    for (var index = 0u; index < 4u; index++) {
        let offset = 2.0 * vec2f(vec2u(index % 2u, index / 2u)) - 1.0;
        blurred += 0.25 * textureSampleLevel(coarser, linear, (vec2f(id.xy) + 0.5 + offset) / vec2f(size), 0.0).rgb;
    }
    textureStore(blended, id.xy, vec4f(mix(textureLoad(level, id.xy, 0).rgb, blurred, COARSER_SHARE), 1.0));
}
