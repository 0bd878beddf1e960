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

// The bed's concavity is measured over the ice's thickness, and over at least this many metres.
const MIN_RADIUS = 100.0;
// Erosion stops where the bed around a cell rises, on average, at one over this slope.
const SHELTER = 4.0;
// Ice that is thinner than this many metres erodes less.
const FULL_CONTACT = 45.0;
// Undercut walls give way from this slope, which is 45°.
const WALL_SLOPE = 1.0;
// The size in metres of the largest hard and soft patches of the rock, and their length along its strike over that.
const PATCH_SIZE = 700.0;
const PATCH_STRETCH = 1.8;

// The logarithm of the rock's softness. Hard patches are left as knobs and steps, and the joints between them, which
// are the zero crossings of each octave, are quarried into clefts.
fn rock_patches(metres: vec2f) -> f32 {
    let strike = 6.2831853 * unit_float(hash(glacier.seed));
    let turn = mat2x2f(cos(strike), sin(strike), -sin(strike), cos(strike));
    var point = turn * metres / (PATCH_SIZE * vec2f(PATCH_STRETCH, 1.0));
    var sum = 0.0;
    var weight = 1.0;
    for (var octave = 0u; octave < 5u; octave++) {
        let noise = perlin(point, glacier.seed + octave);
        sum += weight * (0.5 * noise.x + 0.9 * (0.2 - abs(noise.x)));
        // The next octave is warped and weighted by this one, so that rough rock comes in patches.
        weight = 0.75 * mix(weight, 1.0, 0.3) * (1.0 + noise.x);
        point = mat2x2f(2.0, 0.5, -0.4, 2.0) * point + 0.25 * noise.yz;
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
    let radius = max(max(fitted.mean_thickness, MIN_RADIUS), 2.0 * side);
    // By the cell's own thickness alone, thin ice would deepen every hollow that it fills into a pit.
    let abrasion = smoothstep(0.0, FULL_CONTACT, mix(fitted.thickness, fitted.mean_thickness, 0.6))
        * clamp(1.0 - SHELTER * concavity(cell, height, radius), 0.0, 2.0);
    let patches = rock_patches((vec2f(cell) + 0.5) * grid.cell);
    let rockfall = saturate(2.0 * (downhill_slope(cell, height) - WALL_SLOPE * exp(-0.8 * patches)));
    // The limit keeps a long step from overshooting.
    let usual = min(load_clamped(erodibility, cell).x * speed_and_moraine.x * glacier.years, 0.12 * side);
    let worn = usual * exp(patches) * max(abrasion, rockfall) * (1.0 - here.hardness);
    let moraine = speed_and_moraine.y * exp(0.6 * patches);
    textureStore(scratch, cell, vec4f(moraine - worn));

    let first = stencil.middle * glacier.block;
    let sides = min(first + glacier.block, grid.size) - first;
    let share = f32(glacier.block * glacier.block) / f32(sides.x * sides.y);
    let layer = film_at(stencil.middle);
    let amounts = share * vec2f(RELATIVE_DENSITY * layer.thickness, layer.tracer);
    textureStore(ice_column, cell, vec4f(amounts, textureLoad(film_flux, stencil.middle, 0).xy));
}
