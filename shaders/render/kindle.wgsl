// The fire as the picture needs it: its flames, its embers, its smoke and how tall it burns.

#import fields/grid
#import fields/stores

@group(0) @binding(auto) var kindled: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let age = textureLoad(blaze, cell, 0).x;
    let plants = textureLoad(plant_cover, cell, 0);
    let lasting = 30.0 + 70.0 * plants.z;
    let caught = smoothstep(0.0, 6.0, age + 3.0) * f32(age > 0.0);
    let flames = caught * exp(-age * age / (lasting * lasting));
    textureStore(kindled, cell, vec4f(flames, caught * exp(-age / 260.0), flames * (0.4 + 0.6 * plants.z) + 0.05 * caught * exp(-age / 500.0), flames * plants.z));
}
