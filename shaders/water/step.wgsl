// One whole water step: move water and sediment on the old speeds, accelerate the pipes on the
// new depths, rain and evaporate, set the edges, and measure the fastest wave.
//
// A cell's result depends on 17 texels. Each thread therefore marches down a strip of one column
// and keeps four rows in registers, which leaves five reads of the water for each cell.

#import fields/ledger
#import water/pipes
#import water/time

override CARRIES_SEDIMENT: bool;

// As in `water/mod.rs`.
const STRIP_ROWS = 32;
const OPEN_EDGE = 1.0;
const LEVEL_EDGE = 2.0;

struct Weather {
    // These multiply the forcing's patterns.
    manning_squared: f32,
    rain: f32,
    // m/s.
    evaporation: f32,
}

@group(0) @binding(auto) var<uniform> weather: Weather;
@group(0) @binding(auto) var<uniform> clock: Clock;
// xy: the pattern of Manning's n² on the east and south faces.
// On the map, z is inflow in m/s and w is the pattern of rain.
// On the ring, w is the kind of edge and z is its level, or the drop beyond an open edge.
@group(0) @binding(auto) var forcing: texture_2d<f32>;
@group(0) @binding(auto) var water_max: texture_storage_2d<r32float, read_write>;
// The bits of a positive float sort as the float does.
@group(0) @binding(auto) var<storage, read_write> fastest: atomic<u32>;

// Four cells of a row. The lanes are x: west, y: this column, z: east, w: two to the east.
struct Row {
    ground: vec4f,
    depth: vec4f,
    east_speed: vec4f,
    south_speed: vec4f,
    // The depth that outflows draw on, cut so that together they take no more than there is.
    supply: vec4f,
    // Water that leaves through each east face, and that enters through each north face.
    eastward: vec4f,
    from_north: vec4f,
    sediment: vec4f,
    // Sediment for each metre of water.
    load: vec4f,
}

fn read_row(cell: vec2i, north: Row) -> Row {
    let far_west = water_at(cell - 2 * EAST);
    let a = water_at(cell - EAST);
    let b = water_at(cell);
    let c = water_at(cell + EAST);
    let d = water_at(cell + 2 * EAST);
    var row: Row;
    row.ground = vec4f(a.ground, b.ground, c.ground, d.ground);
    row.depth = vec4f(a.depth, b.depth, c.depth, d.depth);
    row.east_speed = vec4f(a.speed.x, b.speed.x, c.speed.x, d.speed.x);
    row.south_speed = vec4f(a.speed.y, b.speed.y, c.speed.y, d.speed.y);

    let per_cell = clock.dt / grid.cell;
    let east = row.east_speed * per_cell.x;
    let west = vec4f(far_west.speed.x * per_cell.x, east.xyz);
    let up = north.south_speed * per_cell.y;
    let down = row.south_speed * per_cell.y;
    let zero = vec4f(0.0);
    let demand = (max(east, zero) - min(west, zero)) + (max(down, zero) - min(up, zero));
    // The margin covers the rounding of the four outflows.
    row.supply = row.depth / max(demand * 1.000001, vec4f(1.0));
    row.eastward = crossing(east, row.supply, row.supply.yzww, max(row.depth, row.depth.yzww));
    row.from_north = crossing(up, north.supply, row.supply, max(north.depth, row.depth));

    if CARRIES_SEDIMENT {
        row.sediment = vec4f(sediment_at(cell - EAST), sediment_at(cell), sediment_at(cell + EAST), 0.0);
        row.load = row.sediment / max(row.depth, vec4f(WET));
    }
    return row;
}

// The depths of a cell and its east neighbour once the water has moved. The ring holds its own.
fn moved_depths(cell: vec2i, row: Row, south: Row) -> vec2f {
    let gain = (row.eastward.xy - row.eastward.yz) + (row.from_north.yz - south.from_north.yz);
    return select(max(row.depth.yz + gain, vec2f(0.0)), row.depth.yz, vec2(past_edge(cell), past_edge(cell + EAST)));
}

// Signed water that enters a cell from the west, east, north and south.
fn arrivals(row: Row, south: Row) -> vec4f {
    return vec4f(row.eastward.x, -row.eastward.y, row.from_north.y, -south.from_north.y);
}

// Rounds an amount to the spacing of the depth that it joins, up or down so that it is right on
// average. Plain addition would lose a step's rain in a deep lake.
fn rounded_for(depth: f32, amounts: vec2f, offset: f32) -> vec2f {
    let grain = spacing(vec4f(depth + amounts.x)).x;
    return floor(amounts / grain + offset) * grain;
}

// A cell of the ring, from the ground of the map's cell beside it. An open edge is a dry drop.
fn edge_cell(beside: f32, force: vec4f) -> vec2f {
    let open_or_wall = vec2f(select(WALL, beside - force.z, force.w == OPEN_EDGE), 0.0);
    return select(open_or_wall, vec2f(beside, max(force.z - beside, 0.0)), force.w == LEVEL_EDGE);
}

@compute @workgroup_size(64, 1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let start = vec2i(id.xy) * vec2i(1, STRIP_ROWS) - 1;
    if start.x > grid.size.x {
        return;
    }
    var north = read_row(start - SOUTH, read_row(start - 2 * SOUTH, Row()));
    var here = read_row(start, north);
    var south = read_row(start + SOUTH, here);
    var depths = moved_depths(start, here, south);
    // Water added and removed, and sediment that left the map.
    var booked = vec3f(0.0);
    var wave = 0.0;

    let end = min(start.y + STRIP_ROWS, grid.size.y + 1);
    for (var cell = start; cell.y < end; cell.y++) {
        let far_south = read_row(cell + 2 * SOUTH, south);
        let south_depths = moved_depths(cell + SOUTH, south, far_south);
        let force = textureLoad(forcing, cell + 1, 0);
        let inside = on_map(cell);

        // No momentum comes from beyond the ring, so an edge does not brake what flows in.
        let behind = f32(inside);
        let east_pipe = Pipe(
            here.east_speed.y,
            0.25 * ((here.south_speed.y + here.south_speed.z) + (north.south_speed.y + north.south_speed.z)),
            vec4f(here.east_speed.xz, north.east_speed.y, south.east_speed.y),
            0.5 * vec4f(
                (here.eastward.x + here.eastward.y) * behind,
                -(here.eastward.y + here.eastward.z) * f32(!past_edge(cell + EAST)),
                (here.from_north.y + here.from_north.z) * f32(!past_edge(cell - SOUTH)),
                -(south.from_north.y + south.from_north.z) * f32(!past_edge(cell + SOUTH)),
            ),
            here.ground.yz,
            depths,
            grid.cell.x,
            force.x * weather.manning_squared,
        );
        let south_pipe = Pipe(
            here.south_speed.y,
            0.25 * ((here.east_speed.y + south.east_speed.y) + (here.east_speed.x + south.east_speed.x)),
            vec4f(north.south_speed.y, south.south_speed.y, here.south_speed.xz),
            0.5 * vec4f(
                (here.from_north.y + south.from_north.y) * behind,
                -(south.from_north.y + far_south.from_north.y) * f32(!past_edge(cell + SOUTH)),
                (here.eastward.x + south.eastward.x) * f32(!past_edge(cell - EAST)),
                -(here.eastward.y + south.eastward.y) * f32(!past_edge(cell + EAST)),
            ),
            vec2f(here.ground.y, south.ground.y),
            vec2f(depths.x, south_depths.x),
            grid.cell.y,
            force.y * weather.manning_squared,
        );
        let touches_map = vec2(inside) | vec2(on_map(cell + EAST), on_map(cell + SOUTH));
        let speed = select(vec2f(0.0), vec2f(next_speed(east_pipe, clock.dt), next_speed(south_pipe, clock.dt)), touches_map);

        let rates = vec2f(max(force.z, 0.0) + force.w * weather.rain, max(-force.z, 0.0) + weather.evaporation);
        var exchanged = rounded_for(depths.x, rates * clock.dt, dither(cell, clock.step));
        exchanged.y = min(exchanged.y, depths.x + exchanged.x);

        let arriving = arrivals(here, south);
        let loads = vec4f(here.load.xz, north.load.y, south.load.y);
        let carried = arriving * select(vec4f(here.load.y), loads, arriving > vec4f(0.0));

        // A cell of the ring faces the map on one side, unless that axis wraps or it is a corner.
        let faces_map = vec4(on_map(cell - EAST), on_map(cell + EAST), on_map(cell - SOUTH), on_map(cell + SOUTH));
        let inward = select(vec4f(0.0), vec4f(1.0), faces_map & vec4(past_edge(cell)));
        let left_map = dot(inward, arriving);
        let edge = edge_cell(dot(inward, vec4f(here.ground.xz, north.ground.y, south.ground.y)), force);
        booked += select(vec3f(max(-left_map, 0.0), max(left_map, 0.0), dot(inward, carried)), vec3f(exchanged, 0.0), inside);

        let next = select(edge, vec2f(here.ground.y, (depths.x + exchanged.x) - exchanged.y), inside);
        store_water(cell, Water(next.x, next.y, speed));
        wave = max(wave, sqrt(GRAVITY * next.y) + length(speed));
        if inside {
            if next.y > textureLoad(water_max, cell).x {
                textureStore(water_max, cell, vec4f(next.y));
            }
            if CARRIES_SEDIMENT {
                let suspended = here.sediment.y + ((carried.x + carried.y) + (carried.z + carried.w));
                textureStore(sediment_next, cell + 1, vec4f(max(suspended, 0.0)));
            }
        }

        north = here;
        here = south;
        south = far_south;
        depths = south_depths;
    }

    book(WATER_ADDED, booked.x, start, clock.step);
    book(WATER_REMOVED, booked.y, start, clock.step);
    book(GROUND_REMOVED, booked.z, start, clock.step);
    if bitcast<u32>(wave) > atomicLoad(&fastest) {
        atomicMax(&fastest, bitcast<u32>(wave));
    }
}
