// Smooths the unpacked bits sideways, and moves each layer by the part of a cell that the wind still owes it.

#import gpu/samplers
#import weather/clouds/sky

// Even in the heart of a cloud, only about half the bits are set.
const GAIN = 1.75;

@group(0) @binding(auto) var rough: texture_3d<f32>;
@group(0) @binding(auto) var shaped: texture_storage_3d<rgba8unorm, write>;

// It falls to 0 at the square's sides, so that the picture can repeat the square.
fn margin_at(column: vec2i) -> f32 {
    let inside = min(column, sky.size.xy - 1 - column);
    return smoothstep(0.0, 4.0, f32(min(inside.x, inside.y)));
}

fn pair_at(point: vec3f, offset: vec2f) -> vec4f {
    let size = vec3f(sky.size);
    return textureSampleLevel(rough, linear, (point + vec3f(offset, 0.0)) / size, 0.0) + textureSampleLevel(rough, linear, (point - vec3f(offset, 0.0)) / size, 0.0);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let column = vec2i(id.xy);
    for (var layer = 0; layer < sky.size.z && in_sky(column); layer++) {
        let point = vec3f(vec3i(column, layer)) + 0.5 - vec3f(vec2f(sky.shifts[layer].zw) / 256.0, 0.0);
        textureStore(shaped, vec3i(column, layer), 0.25 * GAIN * margin_at(column) * (pair_at(point, vec2f(0.9, 0.5)) + pair_at(point, vec2f(-0.5, 0.9))));
    }
}
