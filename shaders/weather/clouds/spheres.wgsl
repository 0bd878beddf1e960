// Ebert's clouds: a sum of implicit spheres, blended with turbulence.

#import gpu/samplers
#import weather/clouds/blend
#import weather/clouds/blobs

@group(0) @binding(auto) var cloud_pattern: texture_3d<f32>;
@group(0) @binding(auto) var shaped: texture_storage_3d<rgba8unorm, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) square: vec3u) {
    let column = vec2i(id.xy);
    if !in_sky(column) {
        return;
    }
    var fields: array<vec4f, MOST_LAYERS>;
    let near = blobs_of(square);
    for (var index = near.x; index < near.y; index++) {
        let blob = blobs[index];
        let layers = layers_of(blob, column);
        for (var layer = layers.x; layer < layers.y; layer++) {
            fields[layer] += unpack4x8unorm(blob.strengths) * blend_at(f32(remoteness(blob, vec3i(column, layer))) / 65536.0);
        }
    }
    let place = (vec2f(column) + 0.5) / vec2f(sky.size.xy) * sky.tiles - sky.drift;
    for (var layer = 0; layer < sky.size.z; layer++) {
        let turbulence = textureSampleLevel(cloud_pattern, tiling, vec3f(place, f32(layer) * sky.cell.z * sky.tiles / (sky.cell.x * f32(sky.size.x))), 0.0).x;
        let field = min(0.95 * fields[layer], vec4f(1.0));
        // Turbulence alone would fill the sky, so it too ends where the spheres do.
        textureStore(shaped, vec3i(column, layer), mix((4.0 * turbulence - 1.5) * min(4.0 * field, vec4f(1.0)), field, sky.blend));
    }
}
