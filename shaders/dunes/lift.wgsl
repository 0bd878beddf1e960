// Finds the sand that the wind lifts from each cell.

#import dunes/model

@group(0) @binding(auto) var mobility: texture_2d<f32>;
// x: the metres lifted.
@group(0) @binding(auto) var scratch: texture_storage_2d<rg32float, write>;

// The tangents of 10° and 15°, over which the shadow of a crest ramps in.
const SHADOW_SLOPES = vec2f(0.176, 0.268);
// The fraction of the wind that the foot of a tall dune loses. Relief under `LOW_RELIEF` cells slows it less.
const STAGNATION = 0.9;
const LOW_RELIEF = 2.0;
// The flux rises with the windward slope by `SPEED_UP` as far as `BEST_SLOPE`, and past that falls by `CLIMB`.
const BEST_SLOPE = 0.08;
const SPEED_UP = 4.0;
const CLIMB = 0.5;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let here = textureLoad(layers, cell, 0).xy;
    var horizon = 0.0;
    var foot = 0.0;
    for (var index = 0; index < 9; index++) {
        let rise = rise_to(cell - vec2i(dune.taps[index].xy), here);
        horizon = max(horizon, rise * dune.taps[index].z);
        foot = min(foot, rise);
    }
    var crest = 0.0;
    for (var index = 1; index < 8; index += 2) {
        crest = max(crest, rise_to(cell + vec2i(dune.taps[index].xy), here));
    }
    let wind = 1.0 - STAGNATION * crest / (crest - foot + LOW_RELIEF * min(grid.cell.x, grid.cell.y));

    let rises = vec2f(
        rise_to(cell + EAST, here) - rise_to(cell - EAST, here),
        rise_to(cell + SOUTH, here) - rise_to(cell - SOUTH, here),
    );
    let slope = dot(0.5 * rises / grid.cell, dune.direction);
    let gain = max(1.0 + SPEED_UP * min(slope, BEST_SLOPE) - CLIMB * max(slope - BEST_SLOPE, 0.0), 0.0)
        / (1.0 + SPEED_UP * BEST_SLOPE);
    let shadow = saturate((horizon - SHADOW_SLOPES.x) / (SHADOW_SLOPES.y - SHADOW_SLOPES.x));
    let lifted = dune.slab * wind * wind * gain * (1.0 - shadow) * textureLoad(mobility, cell, 0).x;
    textureStore(scratch, cell, vec4f(whole_quanta(min(lifted, here.x))));
}
