// A ring buffer of the water that leaves the map in each step, which the CPU reads before it wraps around. The step
// writes it itself, so the hydrograph costs no kernel of its own.

#import fields/time

// Twice the most steps in a submission, so that clearing the next row never clears one that is yet to be read.
const OUTFLOW_ROWS = 512u;

// Four words for each step: the seconds and the nanoseconds at its end, and a 64-bit count of 2⁻³² m over one cell.
@group(0) @binding(auto) var<storage, read_write> outflow_log: array<atomic<u32>>;

// Writes this step's time, and clears the next step's count. One thread calls it.
fn begin_outflow_row(reading: ClockUniform) {
    let row = 4u * (reading.step % OUTFLOW_ROWS);
    let next = 4u * ((reading.step + 1u) % OUTFLOW_ROWS);
    atomicStore(&outflow_log[row], reading.seconds);
    atomicStore(&outflow_log[row + 1u], reading.nanoseconds);
    atomicStore(&outflow_log[next + 2u], 0u);
    atomicStore(&outflow_log[next + 3u], 0u);
}

fn log_outflow(metres: f32, step: u32) {
    if metres > 0.0 {
        let word = 4u * (step % OUTFLOW_ROWS) + 2u;
        // The bound is the largest f32 below 2³².
        let fraction = u32(min(round(fract(metres) * 4294967296.0), 4294967040.0));
        let before = atomicAdd(&outflow_log[word], fraction);
        atomicAdd(&outflow_log[word + 1u], u32(metres) + u32(before + fraction < before));
    }
}
