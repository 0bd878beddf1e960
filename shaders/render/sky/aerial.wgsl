// Aerial perspective: what the air adds and takes in each direction from the eye, at each distance.

#import render/sky/march
#import render/sky/tables
#import render/view

@group(0) @binding(auto) var table: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(table) / vec2u(1u, u32(SLICES));
    let direction = direction_at((f32(id.x) + 0.5) / f32(size.x), table_entry(id.yy, size.yy).y);
    let height = clamp(daylight.altitude + (view.eye.y - view.heights.x) * view.air_scale, 0.0, 0.5 * AIR_DEPTH);
    var sight = Sight(vec3f(0.0), vec3f(1.0));
    for (var slice = 0u; slice < u32(SLICES); slice++) {
        textureStore(table, vec2u(id.x, slice * size.y + id.y), vec4f(greyed(sight.glow) * (1.0 - 0.4 * daylight.gloom), -log(max(sight.through.g, 1e-9))));
        let near = slice_distance(f32(slice));
        let far = slice_distance(f32(slice + 1u));
        sight = march(sight, height, direction, near, 0.5 * (near + far));
        sight = march(sight, height, direction, 0.5 * (near + far), far);
    }
}
