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

fn sounding_at(near: vec2i) -> vec4f {
    let cell = nearest_on_map(near);
    return vec4f(height_at(cell), water_at(cell).depth, length(velocity_at(cell)), degrees(atan(length(gradient_at(cell)))));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let count = arrayLength(&soundings);
    if id.x < count {
        let place = mix(line.start, line.end, f32(id.x) / f32(max(count - 1u, 1u))) / grid.cell - 0.5;
        let cell = vec2i(floor(place));
        let north = mix(sounding_at(cell), sounding_at(cell + EAST), fract(place.x));
        let south = mix(sounding_at(cell + SOUTH), sounding_at(cell + 1), fract(place.x));
        soundings[id.x] = mix(north, south, fract(place.y));
    }
}
