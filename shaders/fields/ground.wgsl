// The ground. Its height is a base plus a small change, because the erosion in one step of the water is far below the
// precision of an f32 on a mountain.

#import fields/grid

struct Ground {
    // The height at time 0, or after the latest geological step, in metres.
    base: f32,
    // The net rise since then, in metres. It is negative where the ground has eroded.
    change: f32,
    // Metres of loose material over the bedrock.
    soil: f32,
    // The protection from erosion, from 0 to 1.
    hardness: f32,
}

@group(0) @binding(auto) var ground: texture_2d<f32>;
@group(0) @binding(auto) var ground_next: texture_storage_2d<rgba32float, write>;

// The ground of a cell. Beyond an edge that is not periodic, it is that of the nearest cell.
fn ground_at(cell: vec2i) -> Ground {
    let texel = textureLoad(ground, nearest_on_map(wrapped(cell)), 0);
    return Ground(texel.x, texel.y, texel.z, texel.w);
}

fn height_at(cell: vec2i) -> f32 {
    let here = ground_at(cell);
    return here.base + here.change;
}

// The rise per metre toward the east and the south. The difference is one-sided at every edge, even a periodic one.
fn gradient_at(cell: vec2i) -> vec2f {
    let low = nearest_on_map(cell - 1);
    let high = nearest_on_map(cell + 1);
    let east = height_at(vec2i(high.x, cell.y)) - height_at(vec2i(low.x, cell.y));
    let south = height_at(vec2i(cell.x, high.y)) - height_at(vec2i(cell.x, low.y));
    return vec2f(east, south) / (vec2f(high - low) * grid.cell);
}
