// Interpolates the blocks' ice at a cell of the map.

#import glaciers/model

// The nine blocks around a cell, with the weights of a quadratic B-spline along each axis.
struct Stencil {
    middle: vec2i,
    weights: mat3x2f,
}

fn stencil_at(cell: vec2i) -> Stencil {
    let middle = cell / glacier.block;
    let offset = (vec2f(cell) + 0.5) / f32(glacier.block) - vec2f(middle) - 0.5;
    // Blocks of one cell need no interpolation.
    let spread = 0.5 * f32(glacier.block > 1);
    let before = spread * (0.5 - offset) * (0.5 - offset);
    let after = spread * (0.5 + offset) * (0.5 + offset);
    return Stencil(middle, mat3x2f(before, 1.0 - before - after, after));
}

// The block with an index from 0 to 8 in a stencil.
fn stencil_block(stencil: Stencil, index: i32) -> vec2i {
    return clamp(stencil.middle + vec2i(index % 3, index / 3) - 1, vec2i(0), film_grid.size - 1);
}

fn stencil_weight(stencil: Stencil, index: i32) -> f32 {
    return stencil.weights[index % 3].x * stencil.weights[index / 3].y;
}

// Each member is in metres.
struct FittedIce {
    // The thickness over the cell's own bed.
    thickness: f32,
    // The thickness of the blocks around it.
    mean_thickness: f32,
    debris: f32,
}

// Ice fills the hollows of a bed at `height`, and lets its knobs through, so that its surface is smooth.
fn fitted_ice(stencil: Stencil, height: f32) -> FittedIce {
    var sums = vec3f(0.0);
    for (var index = 0; index < 9; index++) {
        let layer = film_at(stencil_block(stencil, index));
        let over_cell = layer.thickness * (layer.bed - height);
        sums += stencil_weight(stencil, index) * vec3f(layer.thickness, over_cell, layer.tracer);
    }
    return FittedIce(clamp(sums.x + sums.y / max(sums.x, 1e-6), 0.0, 3.0 * sums.x), sums.x, sums.z);
}
