// How far the surface under the eye has risen since the start, by brushes, sediment and water.

#import fields/ground
#import fields/water

struct Footing {
    metres: vec2f,
}

@group(0) @binding(auto) var<uniform> footing: Footing;
@group(0) @binding(auto) var<storage, read_write> answer: f32;

override DIVES: bool = false;

fn risen_at(cell: vec2i) -> f32 {
    return ground_at(nearest_on_map(cell)).change + f32(!DIVES) * water_at(nearest_on_map(cell)).depth;
}

@compute @workgroup_size(1)
fn main() {
    let point = footing.metres / grid.cell - 0.5;
    let cell = vec2i(floor(point));
    let sides = mix(vec2f(risen_at(cell), risen_at(cell + EAST)), vec2f(risen_at(cell + SOUTH), risen_at(cell + 1)), fract(point.y));
    answer = mix(sides.x, sides.y, fract(point.x));
}
