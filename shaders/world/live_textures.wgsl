// Copies the ground and the water into the plain layout that the public `LiveTextures` promises.

#import fields/ground
#import fields/water

@group(0) @binding(auto) var live_height: texture_storage_2d<r32float, write>;
@group(0) @binding(auto) var live_water: texture_storage_2d<rgba32float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if on_map(cell) {
        let depth = water_at(cell).depth;
        // The grid's y runs south, and users' y runs north.
        let velocity = reported_velocity_at(cell) * vec2f(1.0, -1.0);
        textureStore(live_height, cell, vec4f(height_at(cell)));
        textureStore(live_water, cell, vec4f(depth, velocity, sediment_at(cell)));
    }
}
