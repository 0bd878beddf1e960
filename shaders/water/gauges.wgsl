// Logs the water at each gauge after a step, in a ring buffer that the CPU reads before it wraps around.

#import fields/time
#import fields/water

struct GaugeReading {
    seconds: u32,
    nanoseconds: u32,
    // In metres.
    ground: f32,
    depth: f32,
    // In m/s.
    speed: f32,
}

@group(0) @binding(auto) var<uniform> clock: ClockUniform;
@group(0) @binding(auto) var<storage> gauge_cells: array<vec2i>;
@group(0) @binding(auto) var<storage, read_write> readings: array<GaugeReading>;

// The depth of a neighbour of a cell. A ghost cell that brings an inflow is a dry wall between steps.
fn depth_beside(cell: vec2i, offset: vec2i) -> f32 {
    let there = water_at(cell + offset);
    return select(there.depth, water_at(cell).depth, is_wall(there));
}

fn speed_at(cell: vec2i) -> f32 {
    let here = water_at(cell);
    let west_and_north = vec2f(water_at(cell - EAST).velocity.x, water_at(cell - SOUTH).velocity.y);
    let beyond = vec4f(
        depth_beside(cell, -EAST), depth_beside(cell, EAST),
        depth_beside(cell, -SOUTH), depth_beside(cell, SOUTH),
    );
    return length(depth_averaged_velocity(vec4f(west_and_north, here.velocity).xzyw, beyond, here.depth));
}

@compute @workgroup_size(64, 1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let count = arrayLength(&gauge_cells);
    if id.x < count {
        let here = water_at(gauge_cells[id.x]);
        let row = clock.step % (arrayLength(&readings) / count);
        let speed = speed_at(gauge_cells[id.x]);
        readings[row * count + id.x] = GaugeReading(clock.seconds, clock.nanoseconds, here.ground, here.depth, speed);
    }
}
