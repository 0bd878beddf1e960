// The drops from a cell to its neighbours on a fixed-point surface, and the steepest slope among them.

#import evolution/model
#import fields/d_infinity

// Drops in metres, which are 0 toward higher ground and off the map. `faces` run clockwise from the east, and `corners`
// from the south-east.
struct Drops {
    faces: vec4f,
    corners: vec4f,
}

fn drop_toward(surface: texture_2d<i32>, cell: vec2i, here: i32, east: i32, south: i32) -> f32 {
    let other = on_torus(cell + vec2i(east, south));
    return f32(on_map(other)) * height_over(here, textureLoad(surface, nearest_on_map(other), 0).x);
}

fn drops_around(surface: texture_2d<i32>, cell: vec2i) -> Drops {
    let here = textureLoad(surface, cell, 0).x;
    return Drops(
        vec4f(
            drop_toward(surface, cell, here, 1, 0),
            drop_toward(surface, cell, here, 0, 1),
            drop_toward(surface, cell, here, -1, 0),
            drop_toward(surface, cell, here, 0, -1),
        ),
        vec4f(
            drop_toward(surface, cell, here, 1, 1),
            drop_toward(surface, cell, here, -1, 1),
            drop_toward(surface, cell, here, -1, -1),
            drop_toward(surface, cell, here, 1, -1),
        ),
    );
}

// The steepest slope in any direction (Tarboton 1997).
fn steepest_of(drops: Drops) -> f32 {
    return d_infinity_slope(drops.faces, drops.corners, grid.cell);
}
