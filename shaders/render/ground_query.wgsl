// Finds how far the surface under the eye has risen since the start, through brushes, sediment, water and ice.

#import fields/ground
#import fields/landforms
#import fields/water

// The map position to query, in metres.
struct GroundQuery {
    map_pos: vec2f,
}

@group(0) @binding(auto) var<uniform> query: GroundQuery;
@group(0) @binding(auto) var<storage, read_write> result: f32;

// True when the camera may go under water, so that only the ground counts.
override CAN_DIVE: bool = false;

// Returns the rise of a cell's surface since the start, in metres.
fn surface_rise_at(cell: vec2i) -> f32 {
    let nearest = nearest_on_map(cell);
    return ground_at(nearest).change + max(ice_at(nearest).thickness, f32(!CAN_DIVE) * water_at(nearest).depth);
}

@compute @workgroup_size(1)
fn main() {
    let point = query.map_pos / grid.cell - 0.5;
    let cell = vec2i(floor(point));
    let sides = mix(
        vec2f(surface_rise_at(cell), surface_rise_at(cell + EAST)),
        vec2f(surface_rise_at(cell + SOUTH), surface_rise_at(cell + 1)),
        fract(point.y),
    );
    result = mix(sides.x, sides.y, fract(point.x));
}
