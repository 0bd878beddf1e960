// The water step for GPUs. A workgroup loads a tile and its halo into workgroup memory, computes each face's flux once,
// and then steps one cell in each thread. A tile with no change in it or around it is skipped whole.

// As a uniform, this would make Mesa 22 compile the kernel again at every dispatch, and leak each copy.
#stored forcing
#import water/cell

// A tile's cells, as in `src/water/active_cells.rs`. A row of 32 reads workgroup memory with no bank conflicts.
const TILE = vec2i(32, 8);
const THREADS = TILE.x * TILE.y;
// The stencil reaches two cells west and one north, and two east and two south.
const HALO_BEFORE = vec2i(2, 1);
const PITCH = HALO_BEFORE.x + TILE.x + 2;
const LOADED = PITCH * (HALO_BEFORE.y + TILE.y + 2);
// The threads that each sum a part of the tile's totals.
const SUMMING_THREADS = 16;

// The tile and its halo, row by row. Each array is the member of `Column` with the same name.
var<workgroup> tile_ground: array<f32, LOADED>;
var<workgroup> tile_depth: array<f32, LOADED>;
var<workgroup> tile_east_velocity: array<f32, LOADED>;
var<workgroup> tile_south_velocity: array<f32, LOADED>;
var<workgroup> tile_concentration: array<f32, LOADED>;
var<workgroup> tile_southward: array<f32, LOADED>;
var<workgroup> tile_from_west: array<f32, LOADED>;
var<workgroup> has_tile_changed: atomic<u32>;

// Whether the last step changed this tile or any of the eight around it.
fn is_active(tile: vec2i) -> bool {
    var has_changed = is_all_active() || activity_at(tile).has_changed;
    for (var index = 0; index < 9 && !has_changed; index++) {
        has_changed = activity_at(tile + vec2i(index % 3, index / 3) - 1).has_changed;
    }
    return has_changed;
}

// Copies the cells from the textures. `corner` is the tile's north-west cell.
fn load_tile(corner: vec2i, thread: i32) {
    for (var index = thread; index < LOADED; index += THREADS) {
        let cell = corner - HALO_BEFORE + vec2i(index % PITCH, index / PITCH);
        let here = water_at(cell);
        tile_ground[index] = here.ground;
        tile_depth[index] = here.depth;
        tile_east_velocity[index] = here.velocity.x;
        tile_south_velocity[index] = here.velocity.y;
        if CARRIES_SEDIMENT {
            tile_concentration[index] = concentration_of(sediment_at(cell), here.depth);
        }
    }
}

// The column around an index, without its fluxes. The compiler drops the reads of whatever is not used.
fn cells_at(index: i32) -> Column {
    let a = max(index - PITCH, 0);
    let b = index;
    let c = index + PITCH;
    let d = index + 2 * PITCH;
    var column: Column;
    column.ground = vec4f(tile_ground[a], tile_ground[b], tile_ground[c], tile_ground[d]);
    column.depth = vec4f(tile_depth[a], tile_depth[b], tile_depth[c], tile_depth[d]);
    column.east_velocity = vec4f(tile_east_velocity[a], tile_east_velocity[b], tile_east_velocity[c], 0.0);
    column.south_velocity = vec4f(tile_south_velocity[a], tile_south_velocity[b], tile_south_velocity[c], 0.0);
    if CARRIES_SEDIMENT {
        column.concentration = vec3f(tile_concentration[a], tile_concentration[b], tile_concentration[c]);
    }
    return column;
}

// Computes each cell's south and west flux. Those whose stencil leaves the halo are wrong, and no cell uses them.
fn compute_fluxes(thread: i32) {
    for (var index = thread + 1; index < LOADED - PITCH; index += THREADS) {
        let column = with_fluxes(cells_at(index), with_fluxes(cells_at(index - 1), cells_at(index - 2)));
        tile_southward[index] = column.southward.y;
        tile_from_west[index] = column.from_west.y;
    }
}

// The column around an index, with the fluxes that `compute_fluxes` found.
fn column_at(index: i32) -> Column {
    var column = cells_at(index);
    column.southward = vec4f(tile_southward[index - PITCH], tile_southward[index], tile_southward[index + PITCH], 0.0);
    column.from_west = vec4f(0.0, tile_from_west[index], tile_from_west[index + PITCH], 0.0);
    return column;
}

fn stencil_at(cell: vec2i, index: i32) -> Stencil {
    var here = column_at(index);
    if CARRIES_SEDIMENT {
        here.suspended = sediment_at(cell);
    }
    let east = column_at(index + 1);
    let far_east = column_at(index + 2);
    let east_depth = moved_depths(cell + EAST, east, far_east).x;
    return Stencil(column_at(index - 1), here, east, far_east, moved_depths(cell, here, east), east_depth);
}

// Steps a thread's cell, unless it is beyond the ghost cells. The barrier between the two faces is not needed for
// correctness. It stops the compiler from keeping both stencils in registers, of which AMD's GPUs then need 64.
fn step_cell(thread_cell: vec2i, index: i32) -> CellTotals {
    let cell = min(thread_cell, grid.size);
    let south_velocity = next_south_velocity(cell, stencil_at(cell, index), forcing_at(cell));
    workgroupBarrier();
    let east_velocity = next_east_velocity(cell, stencil_at(cell, index), forcing_at(cell));
    var totals = CellTotals();
    if all(thread_cell == cell) {
        totals = finish_cell(cell, stencil_at(cell, index), forcing_at(cell), vec2f(east_velocity, south_velocity));
    }
    return totals;
}

// The sum of some cells' `CellTotals.fluxes`, and their fastest wave.
struct TileTotals {
    fluxes: vec4f,
    wave_speed: f32,
}

// The totals reuse the cells' arrays once those have been read, because with less workgroup memory more workgroups run
// at once.
fn store_totals(thread: i32, totals: TileTotals) {
    tile_ground[thread] = totals.fluxes.x;
    tile_depth[thread] = totals.fluxes.y;
    tile_east_velocity[thread] = totals.fluxes.z;
    tile_south_velocity[thread] = totals.fluxes.w;
    tile_southward[thread] = totals.wave_speed;
}

// Sums the fluxes and takes the greatest wave speed, over `count` totals that are `stride` apart.
fn combined_totals(first: i32, stride: i32, count: i32) -> TileTotals {
    var combined = TileTotals(vec4f(0.0), DRY_WAVE_SPEED);
    for (var index = 0; index < count; index++) {
        let at = first + index * stride;
        combined.fluxes += vec4f(tile_ground[at], tile_depth[at], tile_east_velocity[at], tile_south_velocity[at]);
        combined.wave_speed = max(combined.wave_speed, tile_southward[at]);
    }
    return combined;
}

@compute @workgroup_size(TILE.x, TILE.y)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    may_wrap = WRAPS;
    read_storm();
    let tile = vec2i(group.xy);
    let place = vec2i(local.xy);
    let thread = place.y * TILE.x + place.x;
    if thread == 0 && all(tile == vec2i(0)) {
        begin_outflow_row(clock);
    }
    if !is_active(tile) {
        if thread == 0 {
            let before = activity_at(tile);
            store_activity(tile, before);
            record_totals(vec4f(0.0), before.wave_speed, tile);
        }
        return;
    }

    // The first tile starts at the ghost cell (-1, -1).
    let corner = tile * TILE - 1;
    load_tile(corner, thread);
    if thread == 0 {
        // A tile that has changed stays active until a step has updated its maximum depths.
        atomicStore(&has_tile_changed, u32(activity_at(tile).has_changed & !TRACKS_MAX));
    }
    workgroupBarrier();
    compute_fluxes(thread);
    workgroupBarrier();

    let totals = step_cell(corner + place, (place.y + HALO_BEFORE.y) * PITCH + place.x + HALO_BEFORE.x);
    workgroupBarrier();
    store_totals(thread, TileTotals(totals.fluxes, totals.wave_speed));
    if totals.has_changed {
        atomicStore(&has_tile_changed, 1u);
    }
    workgroupBarrier();

    // The sums are in a fixed order, so that the mass balance is repeatable.
    if thread < SUMMING_THREADS {
        store_totals(thread, combined_totals(thread, SUMMING_THREADS, THREADS / SUMMING_THREADS));
    }
    workgroupBarrier();
    if thread == 0 {
        let combined = combined_totals(0, 1, SUMMING_THREADS);
        store_activity(tile, Activity(NO_SPAN, atomicLoad(&has_tile_changed) != 0u, combined.wave_speed));
        record_totals(combined.fluxes, combined.wave_speed, tile);
    }
}
