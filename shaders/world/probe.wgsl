// The ground and the water at even steps along a line.

#import fields/ground
#import fields/water

// Metres east and south of the north-west corner.
struct Line {
    start: vec2f,
    end: vec2f,
}

@group(0) @binding(auto) var<uniform> line: Line;
// The height, the depth, the speed, and the slope in degrees.
@group(0) @binding(auto) var<storage, read_write> soundings: array<vec4f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let count = arrayLength(&soundings);
    if id.x < count {
        let cell = nearest_on_map(vec2i(mix(line.start, line.end, f32(id.x) / f32(max(count - 1u, 1u))) / grid.cell));
        soundings[id.x] = vec4f(height_at(cell), water_at(cell).depth, length(velocity_at(cell)), degrees(atan(length(gradient_at(cell)))));
    }
}
