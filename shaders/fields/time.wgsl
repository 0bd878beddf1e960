// The clock, which the GPU alone advances.

struct Clock {
    // The time at the end of this step.
    seconds: u32,
    nanoseconds: u32,
    step: u32,
    dt: f32,
    // The step that stability allowed, before the pace or the end time cut it short.
    allowed: f32,
    // Seconds since the slow kernels last ran.
    batch: f32,
    // The same for the weather and fire, whose spell is two batches.
    spell: f32,
}

const NANOSECONDS = 1000000000u;

// 1 - exp(-x), which would round to nothing for a short batch.
fn spent(x: f32) -> f32 {
    return select(1.0 - exp(-x), x * (1.0 - 0.5 * x), x < 0.01);
}
