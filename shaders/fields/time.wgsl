// The simulation's clock, whose time step is that of the water. Only `system/clock` advances it.

struct ClockUniform {
    // The whole seconds of the simulated time at the end of this step.
    seconds: u32,
    // The nanoseconds beyond `seconds`.
    nanoseconds: u32,
    // The number of this step, modulo 2³².
    step: u32,
    // The length of this step, in seconds.
    dt: f32,
    // The step that the CFL condition allowed, before an end time or another limit shortened it.
    stable_dt: f32,
    // The seconds since the erosion kernels last ran.
    erosion_interval: f32,
    // The seconds since the systems that run less often than the water, such as snow and fire, last ran.
    coupling_interval: f32,
}

const NANOSECONDS = 1000000000u;

// The simulated time at the end of this step.
fn seconds_of(reading: ClockUniform) -> f32 {
    return f32(reading.seconds) + f32(reading.nanoseconds) / 1e9;
}

// 1 - exp(-x): the fraction that decays in x time constants. A series is used for small x, where the subtraction would
// cancel.
fn one_minus_exp(x: f32) -> f32 {
    return select(1.0 - exp(-x), x * (1.0 - 0.5 * x), x < 0.01);
}
