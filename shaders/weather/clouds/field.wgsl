// Cloud wherever a pattern passes a threshold, which rises toward the top and so rounds the clouds off.

#import gpu/samplers
#import weather/clouds/sky

// How far through the pattern the clouds move in a tick, as they change.
const CHANGE = 0.002;

@group(0) @binding(auto) var cloud_pattern: texture_3d<f32>;
@group(0) @binding(auto) var shaped: texture_storage_3d<rgba8unorm, write>;

fn pattern_at(place: vec3f, tick: u32) -> f32 {
    return textureSampleLevel(cloud_pattern, tiling, place - vec3f(0.0, 0.0, CHANGE * f32(tick % 500u)), 0.0).x;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let column = vec2i(id.xy);
    for (var layer = 0; layer < sky.size.z && in_sky(column); layer++) {
        let up = (f32(layer) + 0.5) / f32(sky.size.z);
        let place = vec3f((vec2f(column) + 0.5) / vec2f(sky.size.xy) * sky.tiles - sky.drift, 0.3 * up);
        let values = vec4f(pattern_at(place, sky.tick), pattern_at(place, sky.tick + 1u), pattern_at(place, sky.tick + 2u), pattern_at(place, sky.tick + 3u));
        textureStore(shaped, vec3i(column, layer), 0.25 + 4.0 * (values - sky.threshold - 0.3 * up * up * up));
    }
}
