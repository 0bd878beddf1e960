// Computes the inputs that a surface rule can read at a cell. The rules choose each cell's terrain types, such as rock
// or grass, and `src/surface/settings.rs` declares their inputs.

#import fields/ground
#import fields/landforms
#import fields/stores
#import fields/water
#import noise/perlin
#import surface/distant_ground
#import surface/footprints
#import surface/terrain_analysis

// The value of every rule input at one cell. These are in metres: `altitude`, `shore` (the height over sea level),
// `water` (the mean depth), `depth`, `deepest`, `sediment`, `soil`, `change` (the ground's net rise) and `deposit`.
// `slope` is in degrees, `speed` in m/s, `flow` in m²/s and `drainage` in km². `curvature` is positive on ridges, and
// `cold` is 1 at the snow line. The rest run from 0 to 1: `height` from the lowest ground to the highest, `burn` with
// the freshness of a fire's scar, and `wear` with the depth that geological erosion removed. `scour_rate` is in
// m/h, `erosion_rate` in mm a year, and `bed` runs from -1 for soft rock to 1 for hard. `ice` and `sand` are in
// metres, and `lava` is the freshness of erupted rock.
struct Inputs {
    altitude: f32, height: f32, shore: f32, slope: f32, curvature: f32, rockfall: f32, sun: f32,
    wind: f32, cold: f32, snow: f32, moisture: f32, burn: f32,
    water: f32, depth: f32, deepest: f32, speed: f32, flow: f32, sediment: f32,
    soil: f32, change: f32, drainage: f32, wear: f32, deposit: f32,
    scour_rate: f32, erosion_rate: f32, bed: f32, ice: f32, sand: f32, lava: f32,
    noise: f32, mask1: f32, mask2: f32, mask3: f32, mask4: f32,
    cell: vec2i,
}

// The climate and the surroundings that the inputs depend on. Heights and sizes are in metres.
struct SurfaceConditions {
    // The unit vector toward the noon sun, with x east, y up and z south.
    noon_sun: vec3f,
    // How far noise shifts the ends of the rules' ranges, in multiples of the width over which an end fades out.
    edge_noise: f32,
    // The heights of the lowest and the highest ground.
    height_range: vec2f,
    // The direction that the wind comes from, with x east and y south.
    upwind: vec2f,
    // The size of the noise's largest patches.
    patch_size: f32,
    seed: u32,
    sea_level: f32,
    snow_line: f32,
    // The height below the snow line over which the `cold` input rises from 0 to 1.
    cold_span: f32,
    // The climate's moisture, before the shape of the land changes it.
    moisture: f32,
}

// The numbers in the rules, which are kept out of the generated code so that changing one compiles nothing.
struct RuleConstants {
    values: array<vec4f, 1116>,
}

@group(0) @binding(auto) var<uniform> conditions: SurfaceConditions;
@group(0) @binding(auto) var<uniform> numbers: RuleConstants;
@group(0) @binding(auto) var water_mean: texture_2d<f32>;
@group(0) @binding(auto) var water_max: texture_2d<f32>;
// `geology` holds what carving, the erosion before time 0, left: the drainage area in m² (x), the depths worn away (y)
// and deposited (z) in metres, and the wear from 0 to 1 (w). `masks` holds four maps that the user paints. Each texture
// is one texel if uniform.
@group(0) @binding(auto) var geology: texture_2d<f32>;
@group(0) @binding(auto) var masks: texture_2d<f32>;
// `Scour` and `RockColumn` in `src/fields/common.rs`.
@group(0) @binding(auto) var scour: texture_2d<f32>;
@group(0) @binding(auto) var rock_column: texture_2d<f32>;

// Returns three octaves of Perlin noise at a cell: broad, medium and fine. Their scales and offsets are chosen for
// looks.
fn patch_noises(cell: vec2i) -> vec3f {
    let point = place_on_whole(cell) / conditions.patch_size;
    let broad = perlin(0.4 * point + 0.3, conditions.seed).x;
    return vec3f(
        broad,
        perlin(NEXT_OCTAVE * point * 0.6, conditions.seed + 1u).x,
        perlin(3.7 * point + 0.7, conditions.seed + 2u).x,
    );
}

// Returns the change of slope across a cell, positive on ridges. It is measured at least one cell in from the border,
// so that the border does not read as a ridge.
fn curvature_at(cell: vec2i) -> f32 {
    let inner = clamp(cell, min(vec2i(1), grid.size - 2), max(grid.size - 2, vec2i(0)));
    let around =
        vec2f(height_at(inner - EAST) + height_at(inner + EAST), height_at(inner - SOUTH) + height_at(inner + SOUTH));
    return dot(2.0 * height_at(inner) - around, 0.5 / grid.cell);
}

// The slopes over which ground becomes a cliff, which are 38° and 48°.
const CLIFF_SLOPES = vec2f(0.78, 1.11);
// The slopes of the line of sight to a cliff over which its rockfall arrives. They bracket the least shadow angle of
// Evans and Hungr (1993), which is 27.5°.
const SHADOW_SLOPES = vec2f(0.4, 0.65);

// Returns how surely falling rock reaches a cell, from the cliffs at five distances up its fall line.
fn rockfall_at(cell: vec2i, altitude: f32, gradient: vec2f) -> f32 {
    let uphill = gradient / max(length(gradient), 1e-6);
    var rockfall = 0.0;
    var metres = 4.0;
    for (var step = 0; step < 5; step++) {
        let reach = max(metres, grid.cell.x);
        let above = ground_toward(cell, uphill, reach);
        let cliff = smoothstep(CLIFF_SLOPES.x, CLIFF_SLOPES.y, length(above.yz));
        let exposure = smoothstep(SHADOW_SLOPES.x, SHADOW_SLOPES.y, (above.x - altitude) / reach);
        rockfall = max(rockfall, cliff * exposure);
        metres *= 2.47;
    }
    return rockfall;
}

// Returns the inputs that come straight from the fields. `surface/estimates` adds wind, cold, snow and moisture.
fn measured_inputs(cell: vec2i, noises: vec3f) -> Inputs {
    var inputs: Inputs;
    inputs.cell = cell;
    let here = ground_at(cell);
    let gradient = gradient_at(cell);
    inputs.altitude = here.base + here.change;
    inputs.height = (inputs.altitude - conditions.height_range.x)
        / max(conditions.height_range.y - conditions.height_range.x, 1e-3);
    inputs.shore = inputs.altitude - conditions.sea_level;
    inputs.slope = degrees(atan(length(gradient)));
    inputs.curvature = curvature_at(cell);
    inputs.rockfall = rockfall_at(cell, inputs.altitude, gradient);
    inputs.sun = saturate(dot(normalize(vec3f(-gradient.x, 1.0, -gradient.y)), conditions.noon_sun));
    inputs.burn = burn_at(cell).scar;
    inputs.soil = here.soil;
    inputs.change = here.change;

    inputs.water = textureLoad(water_mean, cell, 0).x;
    inputs.depth = water_at(cell).depth;
    inputs.deepest = max(textureLoad(water_max, cell, 0).x, inputs.depth);
    inputs.speed = length(velocity_at(cell));
    inputs.flow = inputs.speed * inputs.depth;
    inputs.sediment = sediment_at(cell);

    let carved = load_clamped(geology, cell);
    // The drainage area is in km². It comes from carving if the terrain was carved, and otherwise from the analysis.
    inputs.drainage = 1e-6
        * select(
            terrain_analysis_at(place_on_whole(cell)).drainage,
            carved.x,
            textureDimensions(geology).x > 1u,
        );
    inputs.wear = carved.w;
    inputs.deposit = carved.z;
    inputs.scour_rate = 3600.0 * load_clamped(scour, cell).y;
    let rock = load_clamped(rock_column, cell);
    inputs.erosion_rate = 1e3 * rock.z;
    inputs.bed = rock.w;
    inputs.ice = ice_at(cell).thickness;
    inputs.sand = sand_at(cell);
    inputs.lava = lava_at(cell).freshness;
    inputs.noise = saturate(0.5 + dot(noises, vec3f(0.6, 0.35, 0.15)));
    let painted = load_clamped(masks, cell);
    inputs.mask1 = painted.x;
    inputs.mask2 = painted.y;
    inputs.mask3 = painted.z;
    inputs.mask4 = painted.w;
    return inputs;
}

// Returns how far a value is inside a range with soft ends, from 0 to 1. `sharpness` is 1 over the fade's width, and
// `push` shifts both ends down, in fade widths. The result is a half at either end.
fn soft_range(value: f32, low: f32, high: f32, sharpness: f32, push: f32) -> f32 {
    return smoothstep(-0.5, 0.5, min((value - low) * sharpness + push, (high - value) * sharpness - push));
}
