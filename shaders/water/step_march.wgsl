// The water step for CPUs. Each thread marches east along a strip of one row and keeps four columns in registers, which
// leaves four reads of the water for each cell. Marching south instead misses the cache at every read on the software
// adapter.

#import water/active_span
#import water/cell

// Permutes the rows and unrolls the loop, for a large map on the software adapter. It changes no result.
override CPU_VARIANT: bool;

// A thread's position on its strip, the columns around it, and its running totals.
struct March {
    cell: vec2i,
    west: Column,
    here: Column,
    east: Column,
    // `moved_depths` of this cell.
    depths: vec2f,
    // The sum of `CellTotals.fluxes`.
    fluxes: vec4f,
    strip_activity: Activity,
}

// Reads the column of four cells around `cell`, and computes its fluxes. `west` is the column before.
fn read_column(cell: vec2i, west: Column) -> Column {
    var column = water_column(cell);
    if CARRIES_SEDIMENT {
        column.suspended = sediment_at(cell);
        column.concentration = vec3f(
            concentration_of(sediment_at(cell - SOUTH), column.depth.x),
            concentration_of(column.suspended, column.depth.y),
            concentration_of(sediment_at(cell + SOUTH), column.depth.z),
        );
    }
    return with_fluxes(column, west);
}

// Steps one cell, and returns the march at the next cell to the east.
fn march_east(march: March) -> March {
    let cell = march.cell;
    let far_east = read_column(cell + 2 * EAST, march.east);
    let east_depths = moved_depths(cell + EAST, march.east, far_east);
    let stencil = Stencil(march.west, march.here, march.east, far_east, march.depths, east_depths.x);
    let local = forcing_at(cell);
    let velocity = vec2f(next_east_velocity(cell, stencil, local), next_south_velocity(cell, stencil, local));
    let totals = finish_cell(cell, stencil, local, velocity);

    var strip = march.strip_activity;
    let span_to_here = vec2f(min(strip.span.x, f32(cell.x)), f32(cell.x));
    strip.span = select(strip.span, span_to_here, totals.has_changed | totals.is_wet);
    strip.has_changed |= totals.has_changed;
    strip.wave_speed = max(strip.wave_speed, totals.wave_speed);
    return March(cell + EAST, march.here, march.east, far_east, east_depths, march.fluxes + totals.fluxes, strip);
}

// Interleaves the bands of 8 rows eight ways. The software adapter gives each core one run of workgroups, and this lets
// the cores divide a flood that lies all in one part of the map.
fn shuffled_row(row: u32, bands: u32) -> u32 {
    let band = row / 8u;
    return 8u * (8u * (band % (bands / 8u)) + band / (bands / 8u)) + row % 8u;
}

// A thread's x is its row, and its y is its strip along that row.
@compute @workgroup_size(16, 4)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    may_wrap = WRAPS;
    read_storm();
    if all(id.xy == vec2u(0u)) {
        begin_outflow_row(clock);
    }
    var strip = vec2i(id.yx);
    if CPU_VARIANT {
        strip.y = i32(shuffled_row(id.x, 2u * groups.x));
    }
    let row = strip.y - 1;
    if row > grid.size.y {
        return;
    }
    // The first and the last column of this strip, where -1 is the west ghost cell.
    let columns = vec2i((vec2u(id.y, id.y + 1u) * u32(grid.size.x + 2)) / (4u * groups.y)) - vec2i(1, 2);
    let active_columns = vec2i(select(active_span(strip, vec2f(columns)), vec2f(columns), is_all_active()));
    let start = vec2i(min(active_columns.x, columns.y), row);
    let west = read_column(start - EAST, read_column(start - 2 * EAST, Column()));
    let here = read_column(start, west);
    let east = read_column(start + EAST, here);
    let dry = Activity(NO_SPAN, false, DRY_WAVE_SPEED);
    var march = March(start, west, here, east, moved_depths(start, here, east), vec4f(0.0), dry);
    // The software adapter executes the rest of an iteration even after a `break`, so the loop tests last too.
    if start.x <= active_columns.y {
        for (var column = start.x; column <= active_columns.y; column++) {
            march = march_east(march);
            // The software adapter copies all loop variables at each iteration, so it takes three cells in one.
            if CPU_VARIANT {
                if march.cell.x > active_columns.y {
                    break;
                }
                march = march_east(march);
                if march.cell.x > active_columns.y {
                    break;
                }
                march = march_east(march);
            }
            if march.cell.x > active_columns.y {
                break;
            }
        }
    }
    var strip_activity = march.strip_activity;

    // A strip that has changed stays active until a step has updated its maximum depths.
    let before = activity_at(strip);
    let stays_active = before.has_changed & !TRACKS_MAX;
    if (active_columns.x > active_columns.y) & !is_all_active() {
        strip_activity = before;
    }
    let span = select(strip_activity.span, hull(strip_activity.span, before.span), stays_active);
    store_activity(strip, Activity(span, strip_activity.has_changed | stays_active, strip_activity.wave_speed));
    record_totals(march.fluxes, strip_activity.wave_speed, vec2i(columns.x, row));
}
