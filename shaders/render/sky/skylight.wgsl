// Sums the sky into the light that it casts.

#import render/sky/tables

const DIRECTIONS = 512;

@group(0) @binding(auto) var<storage, read_write> skylight: Skylight;

@compute @workgroup_size(1)
fn main() {
    // The land gets more than its due, most under a low sun, or its shade would be black. An eye adapts to it apart from the sky.
    let fill = mix(2.8, 1.5, smoothstep(-0.03, 0.3, daylight.sun.y));
    var sum = Skylight();
    for (var index = 0; index < DIRECTIONS; index++) {
        let direction = direction_at(0.381966 * f32(index), (f32(index) + 0.5) / f32(DIRECTIONS));
        let light = fill * sky(direction) / f32(DIRECTIONS);
        sum.above += 2.0 * light * direction.y;
        sum.east += light * direction.x;
        sum.south += light * direction.z;
    }
    skylight = sum;
}
