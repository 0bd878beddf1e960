// One cell's whole step of the shallow-water equations, which `water/step_tiled` and `water/step_march` share. It moves
// water and sediment with the old face velocities, updates those from the new depths, adds rain and evaporation, and
// sets the ghost cells. A cell's stencil is 14 texels, in five columns and four rows.

#import fields/mass_balance
#import water/activity
#import water/continuity
#import water/forcing
#import water/max_depth
#import water/momentum
#import water/outflow_log

override CARRIES_SEDIMENT: bool;
// Whether any edge of the map is periodic.
override WRAPS: bool;

// The bits of the fastest wave's speed in m/s. Positive floats sort as their bits do, so `atomicMax` works on them.
@group(0) @binding(auto) var<storage, read_write> max_wave_speed: atomic<u32>;

// What a cell's step adds to the totals of the whole map.
struct CellTotals {
    // The metres of water added (x) and removed on the map (y), and of the sediment (z) and the water (w) that left it.
    fluxes: vec4f,
    // In m/s.
    wave_speed: f32,
    // Whether the next step may give this cell another value.
    has_changed: bool,
    is_wet: bool,
}

// The depths that a gain and a loss, in m/s, amount to in this step, as multiples of the ULP (the gap to the next f32)
// of the depth that they change. Plain addition would lose a step's rain in a deep lake. The remainder of earlier steps
// follows from the time, so nothing is stored, and each cell starts at its own phase.
fn quantised_amounts(depth: f32, rates: vec2f, cell: vec2i) -> vec2f {
    let quantum = ulp(vec4f(depth + rates.x * clock.dt)).x;
    // The time restarts every 1,024 s, which keeps it precise in an f32.
    let start = f32(clock.seconds % 1024u) + f32(clock.nanoseconds) / 1e9 - clock.dt;
    let per_second = min(rates / quantum, vec2f(1e30));
    let remainder = fract(fract(per_second * start) + dither(u32(cell.y * grid.size.x + cell.x)));
    return floor(per_second * clock.dt + remainder) * quantum;
}

// The weights on the fluxes from a cell's neighbours to the west, east, north and south. Ghost cells advect no momentum
// into the map, so an edge does not slow the water that enters through it.
fn advection_weights(cell: vec2i) -> vec4f {
    return select(vec4f(0.5), vec4f(0.0), past_edge_around(cell));
}

// The new velocity through a cell's east face. A face between two ghost cells has none.
fn next_east_velocity(cell: vec2i, stencil: Stencil, local: CellForcing) -> f32 {
    let west = stencil.west;
    let here = stencil.here;
    let east = stencil.east;
    let far_east = stencil.far_east;
    var face: Face;
    face.velocity = here.east_velocity.y;
    face.cross_velocity =
        0.25 * ((here.south_velocity.y + east.south_velocity.y) + (here.south_velocity.x + east.south_velocity.x));
    face.neighbours.velocities = vec4f(west.east_velocity.y, east.east_velocity.y, here.east_velocity.xz);
    face.neighbours.depths_behind = vec4f(west.depth.y, east.depth.y, here.depth.xz);
    face.neighbours.depths_ahead = vec4f(here.depth.y, far_east.depth.y, east.depth.xz);
    face.neighbours.sills = max(
        vec4f(west.ground.y, east.ground.y, here.ground.xz),
        vec4f(here.ground.y, far_east.ground.y, east.ground.xz),
    );
    let weights = advection_weights(cell);
    face.neighbours.inflows = vec4f(select(0.0, 0.5, on_map(cell)), -weights.y, weights.z, -weights.w) * (
        vec4f(here.from_west.y, east.from_west.y, here.southward.xy)
        + vec4f(east.from_west.y, far_east.from_west.y, east.southward.xy)
    );
    face.grounds = vec4f(west.ground.y, here.ground.y, east.ground.y, far_east.ground.y);
    face.side_grounds = vec2f(max(here.ground.x, here.ground.z), max(east.ground.x, east.ground.z));
    face.depths = vec2f(stencil.depths.x, stencil.east_depth);
    let from_sides = max(vec2f(here.southward.x, east.southward.x), -vec2f(here.southward.y, east.southward.y));
    face.side_inflows = max(from_sides, vec2f(0.0)) * (grid.cell.y / max(clock.dt, 1e-9));
    face.length = grid.cell.x;
    face.manning_squared = local.manning_squared.x;
    return select(0.0, next_velocity(face, clock.dt), on_map(cell) | on_map(cell + EAST));
}

// The new velocity through a cell's south face.
fn next_south_velocity(cell: vec2i, stencil: Stencil, local: CellForcing) -> f32 {
    let west = stencil.west;
    let here = stencil.here;
    let east = stencil.east;
    var face: Face;
    face.velocity = here.south_velocity.y;
    face.cross_velocity =
        0.25 * ((here.east_velocity.y + here.east_velocity.z) + (west.east_velocity.y + west.east_velocity.z));
    face.neighbours.velocities = vec4f(here.south_velocity.xz, west.south_velocity.y, east.south_velocity.y);
    face.neighbours.depths_behind = vec4f(here.depth.xz, west.depth.y, east.depth.y);
    face.neighbours.depths_ahead = vec4f(here.depth.yw, west.depth.z, east.depth.z);
    face.neighbours.sills = max(
        vec4f(here.ground.xz, west.ground.y, east.ground.y),
        vec4f(here.ground.yw, west.ground.z, east.ground.z),
    );
    let weights = advection_weights(cell);
    face.neighbours.inflows = vec4f(select(0.0, 0.5, on_map(cell)), -weights.w, weights.x, -weights.y) * (
        vec4f(here.southward.xy, here.from_west.y, east.from_west.y)
        + vec4f(here.southward.yz, here.from_west.z, east.from_west.z)
    );
    face.grounds = here.ground;
    face.side_grounds = max(west.ground.yz, east.ground.yz);
    face.depths = stencil.depths;
    let from_sides = max(here.from_west.yz, -east.from_west.yz);
    face.side_inflows = max(from_sides, vec2f(0.0)) * (grid.cell.x / max(clock.dt, 1e-9));
    face.length = grid.cell.y;
    face.manning_squared = local.manning_squared.y;
    return select(0.0, next_velocity(face, clock.dt), on_map(cell) | on_map(cell + SOUTH));
}

// Completes and stores one cell of the map, or one ghost cell, given the `free` velocity that the momentum equation
// gives its two faces.
fn finish_cell(cell: vec2i, stencil: Stencil, local: CellForcing, free: vec2f) -> CellTotals {
    let west = stencil.west;
    let here = stencil.here;
    let east = stencil.east;
    let depth = stencil.depths.x;
    let inside = on_map(cell);
    let is_land = here.ground.y < 0.5 * WALL;
    var velocity = free;
    if HAS_IMPOSED_FACES {
        velocity = unless_imposed(free, vec2f(here.east_velocity.y, here.south_velocity.y));
    }

    let rain = select(0.0, local.rain, is_land);
    let loss = select(0.0, local.loss, is_land);
    // The gain (x) and the loss (y) in m/s. On the map, `inflow` is what sources add, or drains take if it is negative.
    let rates = vec2f(max(local.inflow, 0.0) + (rain - loss), max(-local.inflow, 0.0) + forcing.evaporation);
    var exchanged = quantised_amounts(depth, rates, cell);
    exchanged.y = min(exchanged.y, depth + exchanged.x);

    // The water that arrives from the west, east, north and south.
    let arriving = vec4f(here.from_west.y, -east.from_west.y, here.southward.x, -here.southward.y);
    let neighbours = vec4f(west.concentration.y, east.concentration.y, here.concentration.xz);
    let carried = arriving * select(vec4f(here.concentration.y), neighbours, arriving > vec4f(0.0));

    // A ghost cell faces the map on one side, unless that axis is periodic or it is a corner.
    let faces_map = vec4(on_map(cell - EAST), on_map(cell + EAST), on_map(cell - SOUTH), on_map(cell + SOUTH));
    let inward = select(vec4f(0.0), vec4f(1.0), faces_map & vec4(past_edge(cell)));
    // In a ghost cell, `inward` picks out the side toward the map: the water that left through it, and its edge's kind,
    // which is a wall, a free outfall or a fixed level.
    let kind = dot(inward, forcing.edges);
    let ghost = ghost_cell(kind, dot(inward, vec4f(west.ground.y, east.ground.y, here.ground.xz)), local.inflow);
    // A wall on the map may have an outfall on any side.
    let is_outside = !inside | (HAS_IMPOSED_FACES && !is_land);
    let sides = select(inward, vec4f(1.0), inside & HAS_IMPOSED_FACES);
    let left_map = dot(sides, arriving);
    let edge_fluxes = vec4f(max(-left_map, 0.0), 0.0, dot(sides, carried), max(left_map, 0.0));
    let fluxes = select(vec4f(exchanged + loss * clock.dt, 0.0, 0.0), edge_fluxes, is_outside);

    let next = select(ghost, vec2f(here.ground.y, (depth + exchanged.x) - exchanged.y), inside);
    store_water(cell, Water(next.x, next.y, velocity));
    var has_new_peak = false;
    if inside {
        has_new_peak = record_peaks(cell, stencil, next.y);
        if CARRIES_SEDIMENT {
            let suspended = here.suspended + ((carried.x + carried.y) + (carried.z + carried.w));
            // The texture has a border of ghost cells, so its texels are offset by 1.
            textureStore(sediment_next, cell + 1, vec4f(select(max(suspended, 0.0), here.suspended, is_outside)));
        }
    }

    // A cell with a source, rain or evaporation stays active. So does water that another kernel has changed, until it
    // has counted toward the maximum depth.
    let is_forced = (local.inflow != 0.0) | (rain > 0.0)
        | ((next.y > 0.0) & ((forcing.is_all_active != 0u) | (rates.y > 0.0)));
    let has_changed = any(vec4f(velocity, here.east_velocity.y, here.south_velocity.y) != vec4f(0.0))
        | any(next != vec2f(here.ground.y, here.depth.y))
        | select(kind == LEVEL_EDGE, is_forced, inside) | has_new_peak;
    return CellTotals(fluxes, sqrt(GRAVITY * next.y) + length(velocity), has_changed, next.y > WET);
}

// Adds the totals of a strip or a tile to the mass balance, and reports its fastest wave to the clock. `place` differs
// between them, and spreads them over the balance's counters.
fn record_totals(fluxes: vec4f, wave_speed: f32, place: vec2i) {
    record_flux(WATER_ADDED, fluxes.x, place, clock.step);
    record_flux(WATER_REMOVED, fluxes.y + fluxes.w, place, clock.step);
    record_flux(GROUND_REMOVED, fluxes.z, place, clock.step);
    log_outflow(fluxes.w, clock.step);
    if bitcast<u32>(wave_speed) > atomicLoad(&max_wave_speed) {
        atomicMax(&max_wave_speed, bitcast<u32>(wave_speed));
    }
}
