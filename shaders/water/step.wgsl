// One whole water step: move water and sediment on the old speeds, accelerate the pipes on the
// new depths, rain and evaporate, set the edges, and measure the fastest wave.
//
// A cell's result depends on 13 texels. Each thread therefore marches east along a strip of one
// row and keeps four columns in registers, which leaves four reads of the water for each cell.
// Marching south instead misses the cache at every read on the software adapter.

#import fields/ledger
#import fields/time
#import water/forcing
#import water/pipes
#import water/rest

override CARRIES_SEDIMENT: bool;
override TRACKS_MAX: bool;
override WRAPS: bool;
// Set for a large map on the software adapter. It changes no result.
override SUITS_CORES: bool;

@group(0) @binding(auto) var<uniform> clock: Clock;
@group(0) @binding(auto) var water_max: texture_storage_2d<r32float, read_write>;
// The bits of a positive float sort as the float does.
@group(0) @binding(auto) var<storage, read_write> fastest: atomic<u32>;

// Four cells of a column. The lanes are x: north, y: this row, z: south, w: two to the south.
struct Column {
    ground: vec4f,
    depth: vec4f,
    east_speed: vec4f,
    south_speed: vec4f,
    // The depth that outflows to the east and west draw on, cut so that no more leaves than there is.
    supply: vec4f,
    // Water that leaves through each south face, and that enters through each west face.
    southward: vec4f,
    from_west: vec4f,
    sediment: vec4f,
    // Sediment for each metre of water.
    load: vec4f,
}

fn read_column(cell: vec2i, west: Column) -> Column {
    let a = water_at(cell - SOUTH);
    let b = water_at(cell);
    let c = water_at(cell + SOUTH);
    let d = water_at(cell + 2 * SOUTH);
    var column: Column;
    column.ground = vec4f(a.ground, b.ground, c.ground, d.ground);
    column.depth = vec4f(a.depth, b.depth, c.depth, d.depth);
    column.east_speed = vec4f(a.speed.x, b.speed.x, c.speed.x, d.speed.x);
    column.south_speed = vec4f(a.speed.y, b.speed.y, c.speed.y, d.speed.y);

    // How many cells the water travels through each face. The time step keeps each under a half,
    // so the north and south faces cannot empty a cell between them. East and west share the rest.
    let per_cell = clock.dt / grid.cell;
    let west_face = west.east_speed * per_cell.x;
    let east_face = column.east_speed * per_cell.x;
    let south_face = clamp(column.south_speed * per_cell.y, vec4f(-0.5), vec4f(0.5));
    let zero = vec4f(0.0);
    let rest = 1.0 - (max(south_face, zero) - min(south_face.xxyz, zero));
    // The margin covers the rounding of the outflows.
    let demand = max(east_face, zero) - min(west_face, zero) + 1e-6;
    column.supply = column.depth * min(rest / demand, vec4f(1.0));
    column.southward = crossing(south_face, column.depth, column.depth.yzww, max(column.depth, column.depth.yzww));
    column.from_west = crossing(west_face, west.supply, column.supply, max(west.depth, column.depth));

    if CARRIES_SEDIMENT {
        column.sediment = vec4f(sediment_at(cell - SOUTH), sediment_at(cell), sediment_at(cell + SOUTH), 0.0);
        column.load = column.sediment / max(column.depth, vec4f(WET));
    }
    return column;
}

// The depths of a cell and its south neighbour once the water has moved. The ring holds its own.
fn moved_depths(cell: vec2i, column: Column, east: Column) -> vec2f {
    // Kept apart, or each unrolled copy may sum them in its own order, and a result would depend on where its march began.
    let along = column.from_west.yz - east.from_west.yz;
    let across = column.southward.xy - column.southward.yz;
    let gain = vec2f(apart(apart(along.x) + apart(across.x)), apart(apart(along.y) + apart(across.y)));
    return select(max(column.depth.yz + gain, vec2f(0.0)), column.depth.yz, vec2(past_edge(cell), past_edge(cell + SOUTH)));
}

// What two rates amount to in this step, in whole spacings of the depth that they change. Plain
// addition would lose a step's rain in a deep lake. The part of a spacing that earlier steps left
// owing follows from the time, so nothing is stored; each cell starts at its own phase.
fn amounts_for(depth: f32, rates: vec2f, cell: vec2i) -> vec2f {
    let grain = spacing(vec4f(depth + rates.x * clock.dt)).x;
    // Counting afresh now and then keeps the time precise.
    let start = f32(clock.seconds % 1024u) + f32(clock.nanoseconds) / 1e9 - clock.dt;
    let per_second = min(rates / grain, vec2f(1e30));
    let owing = fract(fract(per_second * start) + dither(u32(cell.y * grid.size.x + cell.x)));
    return floor(per_second * clock.dt + owing) * grain;
}

// A thread's place on its strip, and what it has gathered on the way.
struct March {
    cell: vec2i,
    west: Column,
    here: Column,
    east: Column,
    depths: vec2f,
    // Water added and removed, and sediment that left the map.
    booked: vec3f,
    found: Rest,
}

// Works out one cell, and moves on to the next.
fn marched(march: March) -> March {
    let cell = march.cell;
    let west = march.west;
    let here = march.here;
    let east = march.east;
    let depths = march.depths;
    let force = force_at(cell);
    let far_east = read_column(cell + 2 * EAST, east);
    let east_depths = moved_depths(cell + EAST, east, far_east);
    let inside = on_map(cell);

    // No momentum comes from the ring, so an edge does not brake what flows in.
    let mixes = select(vec4f(0.5), vec4f(0.0), past_edge_around(cell));
    let own = select(0.0, 0.5, inside);
    let east_pipe = Pipe(
        here.east_speed.y,
        0.25 * ((here.south_speed.y + east.south_speed.y) + (here.south_speed.x + east.south_speed.x)),
        vec4f(west.east_speed.y, east.east_speed.y, here.east_speed.xz),
        vec4f(own, -mixes.y, mixes.z, -mixes.w) * (
            vec4f(here.from_west.y, east.from_west.y, here.southward.xy)
            + vec4f(east.from_west.y, far_east.from_west.y, east.southward.xy)
        ),
        vec2f(here.ground.y, east.ground.y),
        vec2f(depths.x, east_depths.x),
        grid.cell.x,
        force.manning_squared.x,
    );
    let south_pipe = Pipe(
        here.south_speed.y,
        0.25 * ((here.east_speed.y + here.east_speed.z) + (west.east_speed.y + west.east_speed.z)),
        vec4f(here.south_speed.xz, west.south_speed.y, east.south_speed.y),
        vec4f(own, -mixes.w, mixes.x, -mixes.y) * (
            vec4f(here.southward.xy, here.from_west.y, east.from_west.y)
            + vec4f(here.southward.yz, here.from_west.z, east.from_west.z)
        ),
        here.ground.yz,
        depths,
        grid.cell.y,
        force.manning_squared.y,
    );
    let touches_map = vec2(inside) | vec2(on_map(cell + EAST), on_map(cell + SOUTH));
    let speed = select(vec2f(0.0), vec2f(next_speed(east_pipe, clock.dt), next_speed(south_pipe, clock.dt)), touches_map);

    let rain = select(force.rain, 0.0, here.ground.y > 0.5 * WALL);
    let rates = vec2f(max(force.inflow, 0.0) + rain, max(-force.inflow, 0.0) + conditions.evaporation);
    var exchanged = amounts_for(depths.x, rates, cell);
    exchanged.y = min(exchanged.y, depths.x + exchanged.x);

    // From the west, east, north and south.
    let arriving = vec4f(here.from_west.y, -east.from_west.y, here.southward.x, -here.southward.y);
    let carried = arriving * select(vec4f(here.load.y), vec4f(west.load.y, east.load.y, here.load.xz), arriving > vec4f(0.0));

    // A cell of the ring faces the map on one side, unless that axis wraps or it is a corner.
    let faces_map = vec4(on_map(cell - EAST), on_map(cell + EAST), on_map(cell - SOUTH), on_map(cell + SOUTH));
    let inward = select(vec4f(0.0), vec4f(1.0), faces_map & vec4(past_edge(cell)));
    let left_map = dot(inward, arriving);
    let kind = dot(inward, conditions.edges);
    let edge = edge_cell(kind, dot(inward, vec4f(west.ground.y, east.ground.y, here.ground.xz)), force.inflow);
    let booked = select(vec3f(max(-left_map, 0.0), max(left_map, 0.0), dot(inward, carried)), vec3f(exchanged, 0.0), inside);

    let next = select(edge, vec2f(here.ground.y, (depths.x + exchanged.x) - exchanged.y), inside);
    store_water(cell, Water(next.x, next.y, speed));
    var found = march.found;
    found.wave = max(found.wave, sqrt(GRAVITY * next.y) + length(speed));
    // Water that was changed from outside has yet to count toward the greatest depth.
    let is_fed = (force.inflow != 0.0) | (rain > 0.0) | ((next.y > 0.0) & ((conditions.is_roused != 0u) | (rates.y > 0.0)));
    let stirs = any(vec4f(speed, here.east_speed.y, here.south_speed.y) != vec4f(0.0))
        | any(next != vec2f(here.ground.y, here.depth.y))
        | select(kind == LEVEL_EDGE, is_fed, inside);
    found.span = select(found.span, vec2f(min(found.span.x, f32(cell.x)), f32(cell.x)), stirs | (next.y > WET));
    found.is_stirred |= stirs;
    if inside {
        if TRACKS_MAX {
            textureStore(water_max, cell, max(textureLoad(water_max, cell), vec4f(next.y)));
        }
        if CARRIES_SEDIMENT {
            let suspended = here.sediment.y + ((carried.x + carried.y) + (carried.z + carried.w));
            textureStore(sediment_next, cell + 1, vec4f(max(suspended, 0.0)));
        }
    }
    return March(cell + EAST, here, east, far_east, east_depths, march.booked + booked, found);
}

// The software adapter gives each core one run of workgroups. This deals the bands of 8 rows out
// eight ways, so that the cores share a flood that lies all in the north.
fn shuffled(row: u32, bands: u32) -> u32 {
    let band = row / 8u;
    return 8u * (8u * (band % (bands / 8u)) + band / (bands / 8u)) + row % 8u;
}

// x counts rows, and y counts strips of equal length.
@compute @workgroup_size(8, 4)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    may_wrap = WRAPS;
    var strip = vec2i(id.yx);
    if SUITS_CORES {
        strip.y = i32(shuffled(id.x, groups.x));
    }
    let row = strip.y - 1;
    if row > grid.size.y {
        return;
    }
    let columns = vec2i((vec2u(id.y, id.y + 1u) * u32(grid.size.x + 2)) / (4u * groups.y)) - vec2i(1, 2);
    let is_roused = conditions.is_roused != 0u;
    let awake = vec2i(select(wakeful_span(strip, vec2f(columns)), vec2f(columns), is_roused));
    let start = vec2i(min(awake.x, columns.y), row);
    let west = read_column(start - EAST, read_column(start - 2 * EAST, Column()));
    let here = read_column(start, west);
    let east = read_column(start + EAST, here);
    // No dry cell has a faster wave, asleep or not.
    let dry = Rest(NO_SPAN, false, 1.01 * sqrt(GRAVITY * WET));
    var march = March(start, west, here, east, moved_depths(start, here, east), vec3f(0.0), dry);
    // The software adapter runs all of a turn that breaks, so the test comes last.
    if start.x <= awake.y {
        loop {
            march = marched(march);
            // It also copies all that a loop carries at each turn, so it takes three cells in one.
            if SUITS_CORES {
                if march.cell.x > awake.y {
                    break;
                }
                march = marched(march);
                if march.cell.x > awake.y {
                    break;
                }
                march = marched(march);
            }
            if march.cell.x > awake.y {
                break;
            }
        }
    }
    var found = march.found;

    // A strip that has stirred stays awake until its greatest depths have been noted.
    let before = rest_at(strip);
    let lingers = before.is_stirred & !TRACKS_MAX;
    if (awake.x > awake.y) & !is_roused {
        found = before;
    }
    store_rest(strip, Rest(select(found.span, hull(found.span, before.span), lingers), found.is_stirred | lingers, found.wave));

    let first = vec2i(columns.x, row);
    book(WATER_ADDED, march.booked.x, first, clock.step);
    book(WATER_REMOVED, march.booked.y, first, clock.step);
    book(GROUND_REMOVED, march.booked.z, first, clock.step);
    if bitcast<u32>(found.wave) > atomicLoad(&fastest) {
        atomicMax(&fastest, bitcast<u32>(found.wave));
    }
}
