// The ground at a distance from a cell. A tile of a build holds only what is near, and reads the rest from the build's
// overview, so that its halo does not grow as its cells shrink.

#import fields/ground

// A tile reads its own ground up to this many cells away. `HALO_CELLS` in `src/world/tile.rs` covers them.
const NEAR_CELLS = 24.0;

// The columns and the rows, and then the heights. Only a window reads it.
@group(0) @binding(auto) var<storage> overview_heights: array<f32>;

fn is_distant(metres: f32) -> bool {
    return grid.is_window != 0u && metres > NEAR_CELLS * min(grid.cell.x, grid.cell.y);
}

// Interpolates the overview at a cell, which may lie outside the window. Returns the height and its gradient.
fn overview_ground_at(cell: vec2i) -> vec3f {
    let size = vec2f(overview_heights[0], overview_heights[1]);
    let side = vec2f(grid.whole_size) * grid.cell / size;
    let position = clamp(place_on_whole(cell) / side - 0.5, vec2f(0.0), size - 1.0);
    let low = min(floor(position), size - 2.0);
    let within = position - low;
    let first = 2u + u32(low.y) * u32(size.x) + u32(low.x);
    let north = vec2f(overview_heights[first], overview_heights[first + 1u]);
    let south = vec2f(overview_heights[first + u32(size.x)], overview_heights[first + u32(size.x) + 1u]);
    let sides = mix(north, south, within.y);
    let rises = vec2f(sides.y - sides.x, mix(south.x - north.x, south.y - north.y, within.x));
    return vec3f(mix(sides.x, sides.y, within.x), rises / side);
}

// The height (x) and the gradient (yz) of the ground `metres` from a cell in a direction. The map's border repeats.
fn ground_toward(cell: vec2i, direction: vec2f, metres: f32) -> vec3f {
    let other = cell + vec2i(floor(direction * metres / grid.cell + 0.5));
    if is_distant(metres) {
        return overview_ground_at(other);
    }
    return vec3f(height_at(nearest_on_map(other)), gradient_at(nearest_on_map(other)));
}
