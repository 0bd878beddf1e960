// Keeps a running average of how fast the water is eroding the ground, leaving out what brushes did.

#import fields/ground
#import fields/stores
#import fields/time

@group(0) @binding(auto) var<uniform> clock: ClockUniform;
@group(0) @binding(auto) var sculpted: texture_2d<f32>;
// `Scour` in `src/fields/common.rs`.
@group(0) @binding(auto) var scour: texture_2d<f32>;
@group(0) @binding(auto) var scour_next: texture_storage_2d<rg32float, write>;

// Only notes the present ground, with a rate of 0.
override IS_START: bool = false;

// The average is over about this many runs of the erosion kernels.
const AVERAGED_RUNS = 16.0;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if on_map(cell) {
        let last = textureLoad(scour, cell, 0).xy;
        let change = ground_at(cell).change - load_clamped(sculpted, cell).x;
        let rate = mix(last.y, (last.x - change) / max(clock.erosion_interval, 1e-9), 1.0 / AVERAGED_RUNS);
        textureStore(scour_next, cell, vec4f(change, select(rate, 0.0, IS_START), 0.0, 0.0));
    }
}
