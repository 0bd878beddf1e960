// The cloud bits of four ticks as a volume, smoothed over the layers.

#import weather/clouds/bits

@group(0) @binding(auto) var shaped: texture_storage_3d<rgba8unorm, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let column = vec2i(id.xy);
    let bits = bits_at(cloud_history, column) << vec4u(1u);
    for (var layer = 0; layer < sky.size.z && in_sky(column); layer++) {
        let three = bits >> vec4u(u32(layer));
        textureStore(shaped, vec3i(column, layer), vec4f(3u * (three & vec4u(1u)) + 2u * (three & vec4u(2u)) + 3u * ((three >> vec4u(2u)) & vec4u(1u))) / 10.0);
    }
}
