// What the volcanoes' kernels share. `src/volcanism/mod.rs` gives the equations. The film's tracer is the thickness
// times the heat, and its tally is the lava that has set in this step.

#import system/thin_film

struct LavaStep {
    // In Pa·s.
    viscosity: f32,
    variation: f32,
    // The length of a pass over `volcanism.cooling_time`, and that of the step over `volcanism.weathering_time`.
    cooling: f32,
    weathering: f32,
    sea_level: f32,
    passes: f32,
    eruption_count: u32,
    seed: u32,
}

@group(0) @binding(auto) var<uniform> volcano: LavaStep;
