// Wears the bed under sliding ice and the walls above it, lays down moraine, and stores the state of the flow.

#import fields/ground
#import fields/stores
#import glaciers/refine
#import noise/perlin

@group(0) @binding(auto) var erodibility: texture_2d<f32>;
// As `glaciers/basal` writes it.
@group(0) @binding(auto) var basal: texture_2d<f32>;
@group(0) @binding(auto) var ice_column: texture_storage_2d<rgba32float, write>;
// The rise of the ground and of its soil.
@group(0) @binding(auto) var scratch: texture_storage_2d<rg32float, write>;

// The bed's concavity is measured over this many thicknesses of ice.
const STRESS_RADIUS = 1.0;
// Erosion stops where the bed around a cell rises, on average, at one over this slope.
const SHELTER = 4.0;
// Ice that is thinner than this many metres erodes less.
const FULL_CONTACT = 30.0;
// Undercut walls give way from this slope, which is 45°.
const WALL_SLOPE = 1.0;
// The size in metres of the largest hard and soft patches of the rock.
const PATCH_SIZE = 900.0;

// The logarithm of the rock's softness, in five octaves. Hard patches are left as knobs and steps.
fn rock_patches(metres: vec2f) -> f32 {
    var point = metres / PATCH_SIZE;
    var sum = 0.0;
    for (var octave = 0u; octave < 5u; octave++) {
        sum += 0.7 * pow(0.62, f32(octave)) * perlin(point, glacier.seed + octave).x;
        point = 1.07 * NEXT_OCTAVE * point + 0.37;
    }
    return sum;
}

// The mean slope from a cell up to a ring of this radius in metres. It is negative on a knob.
fn concavity(cell: vec2i, height: f32, radius: f32) -> f32 {
    var sum = 0.0;
    for (var pair = 0; pair < 3; pair++) {
        let angle = 1.0471976 * (f32(pair) + dither(glacier.number));
        // The ring flattens toward the map's edge, so that it stays symmetric.
        let room = min(cell, grid.size - 1 - cell);
        let offset = clamp(vec2i(round(radius * vec2f(cos(angle), sin(angle)) / grid.cell)), -room, room);
        sum += height_at(cell + offset) + height_at(cell - offset) - 2.0 * height;
    }
    return sum / (6.0 * radius);
}

// The slope down from a cell, from the lower neighbour on each axis.
fn downhill_slope(cell: vec2i, height: f32) -> f32 {
    let lowest = vec2f(
        min(height_at(cell - EAST), height_at(cell + EAST)),
        min(height_at(cell - SOUTH), height_at(cell + SOUTH)),
    );
    return length(max(height - lowest, vec2f(0.0)) / grid.cell);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let here = ground_at(cell);
    let height = here.base + here.change;
    let stencil = stencil_at(cell);
    let fitted = fitted_ice(stencil, height);
    var speed_and_moraine = vec2f(0.0);
    for (var index = 0; index < 9; index++) {
        speed_and_moraine += stencil_weight(stencil, index) * textureLoad(basal, stencil_block(stencil, index), 0).xy;
    }

    let side = max(grid.cell.x, grid.cell.y);
    let radius = max(STRESS_RADIUS * fitted.mean_thickness, 2.0 * side);
    let abrasion = smoothstep(0.0, FULL_CONTACT, fitted.thickness)
        * clamp(1.0 - SHELTER * concavity(cell, height, radius), 0.0, 2.0);
    let rockfall = saturate(2.0 * (downhill_slope(cell, height) - WALL_SLOPE));
    let metres = (vec2f(cell) + 0.5) * grid.cell;
    let patches = rock_patches(metres);
    let softness = load_clamped(erodibility, cell).x * exp(patches) * (1.0 - here.hardness);
    // The limit keeps a long step from overshooting.
    let worn = min(softness * speed_and_moraine.x * glacier.years, 0.2 * side) * max(abrasion, rockfall);
    let moraine = speed_and_moraine.y * exp(0.6 * patches);
    textureStore(scratch, cell, vec4f(moraine - worn));

    let first = stencil.middle * glacier.block;
    let sides = min(first + glacier.block, grid.size) - first;
    let share = f32(glacier.block * glacier.block) / f32(sides.x * sides.y);
    let layer = film_at(stencil.middle);
    let amounts = share * vec2f(RELATIVE_DENSITY * layer.thickness, layer.tracer);
    textureStore(ice_column, cell, vec4f(amounts, textureLoad(film_flux, stencil.middle, 0).xy));
}
