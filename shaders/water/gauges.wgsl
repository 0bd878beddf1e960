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

@compute @workgroup_size(64, 1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let count = arrayLength(&gauge_cells);
    if id.x < count {
        let here = water_at(gauge_cells[id.x]);
        let row = clock.step % (arrayLength(&readings) / count);
        let speed = length(reported_velocity_at(gauge_cells[id.x]));
        readings[row * count + id.x] = GaugeReading(clock.seconds, clock.nanoseconds, here.ground, here.depth, speed);
    }
}
