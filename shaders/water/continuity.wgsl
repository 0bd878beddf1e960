// The continuity equation: the water that crosses each face in a step, and the depths that result. An amount of water
// is the depth that it would add to a cell. Cells are handled in columns of four, which span a step's stencil.

#import fields/time
#import fields/water
#import water/imposed

@group(0) @binding(auto) var<uniform> clock: ClockUniform;

// Four cells of a column, and their face fluxes. x is the row to the north, y this row, z the next, and w two to the
// south.
struct Column {
    ground: vec4f,
    depth: vec4f,
    east_velocity: vec4f,
    south_velocity: vec4f,
    // The metres of sediment for each metre of water.
    concentration: vec3f,
    // The metres of sediment in this row's cell.
    suspended: f32,
    // The depth that the outflows to the east and west may draw on, limited so that no more leaves than there is.
    available: vec4f,
    // The depth of water that leaves through each south face in this step. w is not valid.
    southward: vec4f,
    // The depth of water that enters through each west face in this step. x is not valid.
    from_west: vec4f,
}

// Reads the column of four cells around `cell`, without its sediment or its fluxes.
fn water_column(cell: vec2i) -> Column {
    let a = water_at(cell - SOUTH);
    let b = water_at(cell);
    let c = water_at(cell + SOUTH);
    let d = water_at(cell + 2 * SOUTH);
    var column: Column;
    column.ground = vec4f(a.ground, b.ground, c.ground, d.ground);
    column.depth = vec4f(a.depth, b.depth, c.depth, d.depth);
    column.east_velocity = vec4f(a.velocity.x, b.velocity.x, c.velocity.x, d.velocity.x);
    column.south_velocity = vec4f(a.velocity.y, b.velocity.y, c.velocity.y, d.velocity.y);
    return column;
}

// The metres of sediment for each metre of water.
fn concentration_of(suspended: f32, depth: f32) -> f32 {
    return suspended / max(depth, WET);
}

// The upwind flux through four faces in one step, given their Courant numbers. It is truncated to a multiple of the
// deeper cell's ULP, the gap between its depth and the next f32, so that both cells count it exactly and a trickle into
// a lake is not rounded away. The `available` depths are those that each side may give, and `deeper` is the greater of
// the two cells' depths.
fn face_flux(courant: vec4f, available_behind: vec4f, available_ahead: vec4f, deeper: vec4f) -> vec4f {
    let quantum = ulp(deeper);
    return trunc(courant * select(available_ahead, available_behind, courant > vec4f(0.0)) / quantum) * quantum;
}

// Returns `cells` with the fluxes through its south and west faces. `west` is the column before, and the fluxes from
// it are valid only if it came from this function too.
fn with_fluxes(cells: Column, west: Column) -> Column {
    var column = cells;
    // These are the Courant numbers of the faces. The time step keeps each under a half, so the north and south faces
    // cannot empty a cell between them. The east and west faces divide what remains.
    let per_cell = clock.dt / grid.cell;
    let west_face = west.east_velocity * per_cell.x;
    let east_face = column.east_velocity * per_cell.x;
    let south_face = clamp(column.south_velocity * per_cell.y, vec4f(-0.5), vec4f(0.5));
    let zero = vec4f(0.0);
    let remaining = 1.0 - (max(south_face, zero) - min(south_face.xxyz, zero));
    // The margin covers the rounding of the outflows.
    let demand = max(east_face, zero) - min(west_face, zero) + 1e-6;
    column.available = column.depth * min(remaining / demand, vec4f(1.0));
    column.southward = face_flux(south_face, column.depth, column.depth.yzww, max(column.depth, column.depth.yzww));
    column.from_west = face_flux(west_face, west.available, column.available, max(west.depth, column.depth));
    return column;
}

// The depths of a cell and of its south neighbour after this step's fluxes. A ghost cell keeps its depth.
fn moved_depths(cell: vec2i, column: Column, east: Column) -> vec2f {
    // The barriers fix the order of the sums. Without them each inlined copy may use its own order, and two
    // threads could disagree about one cell's depth.
    let along = column.from_west.yz - east.from_west.yz;
    let across = column.southward.xy - column.southward.yz;
    let gain = vec2f(
        reassociation_barrier(reassociation_barrier(along.x) + reassociation_barrier(across.x)),
        reassociation_barrier(reassociation_barrier(along.y) + reassociation_barrier(across.y)),
    );
    var is_ghost = vec2(past_edge(cell), past_edge(cell + SOUTH));
    if HAS_IMPOSED_FACES {
        // Water that an outfall lets into a wall leaves the map.
        is_ghost |= column.ground.yz > vec2f(0.5 * WALL);
    }
    return select(max(column.depth.yz + gain, vec2f(0.0)), column.depth.yz, is_ghost);
}

// The columns around a cell, with their fluxes.
struct Stencil {
    west: Column,
    here: Column,
    east: Column,
    far_east: Column,
    // `moved_depths` of this cell.
    depths: vec2f,
    // The moved depth of the cell to its east.
    east_depth: f32,
}
