// What the laws of boundaries and structures share. Each runs before a water step, and writes the values that
// `water/laws/gather` then imposes on the water.

#import fields/stores
#import fields/time
#import fields/water

// A velocity that leaves its face to the momentum equation.
const FREE = 1e30;
// The least Manning's n that a law uses. With none, nothing would bound the speed of normal flow.
const MIN_MANNING = 0.005;

struct Friction {
    // Manning's n² if it is uniform, or 1 if the `roughness` texture gives it.
    @size(16) manning_squared: f32,
}

@group(0) @binding(auto) var<uniform> clock: ClockUniform;
@group(0) @binding(auto) var<uniform> friction: Friction;
@group(0) @binding(auto) var roughness: texture_2d<f32>;
// Velocities, depths of ghost cells and changes of depth, each in the slot that the CPU has given it.
@group(0) @binding(auto) var<storage, read_write> imposed: array<f32>;

// The velocity out of a cell through its face toward `direction`, which is a unit step along an axis.
fn outward_velocity(cell: vec2i, direction: vec2i) -> f32 {
    return dot(water_at(cell + min(direction, vec2i(0))).velocity, vec2f(direction));
}

// The distance in metres between the centres of two cells that are `direction` apart.
fn spacing(direction: vec2i) -> f32 {
    return dot(grid.cell, vec2f(abs(direction)));
}

// The speed at which water crosses half a cell in this step. The step passes no more through a face.
fn courant_speed(direction: vec2i) -> f32 {
    return 0.5 * spacing(direction) / max(clock.dt, 1e-9);
}

// Manning's n at a cell's face toward `direction`.
fn manning_at(cell: vec2i, direction: vec2i) -> f32 {
    let mapped = dot(load_clamped(roughness, cell + min(direction, vec2i(0)) + 1).xy, vec2f(abs(direction)));
    return max(sqrt(friction.manning_squared * select(1.0, mapped, is_allocated(roughness))), MIN_MANNING);
}

// The velocity of normal flow out of a cell toward `direction`, down this slope along that axis. Flow along the face
// adds to the friction.
fn normal_velocity(cell: vec2i, direction: vec2i, slope: f32) -> f32 {
    let manning = manning_at(cell, direction);
    let alone = pow(max(water_at(cell).depth, WET), 4.0 / 3.0) * slope / (manning * manning);
    let across = dot(velocity_at(cell), vec2f(abs(direction.yx)));
    // It solves u·√(u² + v²) = `alone`.
    return alone * sqrt(2.0 / max(across * across + length(vec2f(across * across, 2.0 * alone)), 1e-30));
}

// The greatest speed at which water can leave a cell toward `direction`: critical flow, unless it arrives faster.
fn free_outflow_speed(cell: vec2i, direction: vec2i) -> f32 {
    return max(sqrt(GRAVITY * water_at(cell).depth), outward_velocity(cell - direction, direction));
}

// Writes the velocity of a face, given the speed through it toward `direction`.
fn impose_outward(slot: u32, direction: vec2i, speed: f32) {
    let limit = courant_speed(direction);
    imposed[slot] = clamp(speed, -limit, limit) * f32(direction.x + direction.y);
}
