// Splits the ground into molten lava and its bed, adds this step's tephra, and finds where lava wells up.

#import fields/ground
#import fields/landforms
#import noise/value
#import volcanism/model

// What one vent erupts in this step.
struct Eruption {
    // In metres east and south of the map's corner.
    centre: vec2f,
    // The radius of its cone and the factor on `cone_shape`, before the step and after it.
    old_cone: vec2f,
    new_cone: vec2f,
    // The cells where the lava wells up.
    crater: vec2i,
    breakout: vec2i,
    // The lava, in metres over one cell.
    @size(8) lava: f32,
}

@group(0) @binding(auto) var<storage> eruptions: array<Eruption>;
@group(0) @binding(auto) var lava_flux: texture_2d<f32>;
@group(0) @binding(auto) var yield_strength: texture_2d<f32>;
// x: the lava added in each pass. y: the tephra of the step. Both are in metres. z: the yield strength in pascals.
@group(0) @binding(auto) var sources: texture_storage_2d<rgba32float, write>;

// The fraction of the lava that wells up in the crater.
const CRATER_SHARE = 0.01;
// The size in cells of the patches that differ in yield strength.
const PATCH_CELLS = 5.0;

// As in `src/volcanism/eruption.rs`.
fn cone_shape(fraction: f32) -> f32 {
    return 0.6 * max(0.6 - max(min(length(vec2f(fraction - 0.4, 0.04)), 0.3), fraction - 0.4), 0.0);
}

// A cell's share of what wells up in the nine cells around `source`. Those off the map give theirs to the nearest.
fn share_of(cell: vec2i, source: vec2i) -> f32 {
    let offset = abs(cell - source);
    let at_edges = vec2f(source == vec2i(0)) + vec2f(source == grid.size - 1);
    let weights = select(0.25 * vec2f(offset == vec2i(1)), 0.5 + 0.25 * at_edges, offset == vec2i(0));
    return weights.x * weights.y;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    var supply = 0.0;
    var tephra = 0.0;
    for (var index = 0u; index < volcano.eruption_count; index++) {
        let vent = eruptions[index];
        let from_axis = distance((vec2f(cell) + 0.5) * grid.cell, vent.centre);
        tephra += vent.new_cone.y * cone_shape(from_axis / vent.new_cone.x)
            - vent.old_cone.y * cone_shape(from_axis / vent.old_cone.x);
        supply += vent.lava * mix(share_of(cell, vent.breakout), share_of(cell, vent.crater), CRATER_SHARE);
    }
    let point = mat2x2f(0.8, 0.6, -0.6, 0.8) * vec2f(cell) / PATCH_CELLS;
    let noise = value_noise(point, volcano.seed).x + 0.7 * value_noise(2.3 * point, volcano.seed + 1u).x;
    let strength = load_clamped(yield_strength, cell).x * exp(1.5 * volcano.variation * noise);
    textureStore(sources, cell, vec4f(supply / volcano.passes, tephra, strength, 0.0));

    let here = lava_at(cell);
    store_film(cell, Film(here.molten, height_at(cell) - here.molten + tephra, here.molten * here.heat, 0.0));
    textureStore(film_flux_next, cell, textureLoad(lava_flux, cell, 0));
}
