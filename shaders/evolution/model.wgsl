// What the kernels of landscape evolution share: the parameters, each cell's forcing, and the tree of receivers.
// `src/evolution/mod.rs` gives the equations.

#import fields/ground
#import fields/stores
#import noise/hash

// The parameters of one step, in metres and years. Most are the `[evolution]` settings of the same names.
struct EvolutionStep {
    // 1 on each axis along which the land is periodic.
    wraps: vec2u,
    // The length of the step, and its number.
    years: f32,
    number: u32,
    // The time at its start.
    year: f32,
    // Multiplies each cell's uplift. It comes from the series, if there is one.
    uplift_factor: f32,
    follow: f32,
    area_exponent: f32,
    deposition: f32,
    // The fraction of their load that rivers can drop in lakes and the sea.
    deltas: f32,
    variation: f32,
    strata: f32,
    strata_thickness: f32,
    sea_level: f32,
    // The integer counts of flow accumulation for a rain of 1.
    counts_per_rain: f32,
    seed: u32,
}

// What is prescribed at a cell.
struct Forcing {
    // In metres a year.
    uplift: f32,
    // K of the stream power law.
    erodibility: f32,
    // The cell's weight in the drainage area.
    rain: f32,
    // The tangent of the talus angle.
    talus: f32,
}

// The rock under a cell, as `evolution/structure` computes it.
struct Structure {
    // The uplift that faults add, in metres a year.
    fault_uplift: f32,
    // Noise in the rock's hardness and in its talus angle, from about -1 to 1.
    hardness: f32,
    steepness: f32,
    // The height by which tilt and folds raise the beds, in metres.
    bed_height: f32,
}

@group(0) @binding(auto) var<uniform> evolution: EvolutionStep;
@group(0) @binding(auto) var forcing: texture_2d<f32>;
@group(0) @binding(auto) var structure: texture_2d<f32>;
// The ground's height when the evolution began, from 0 at its lowest to 1 at its highest.
@group(0) @binding(auto) var initial_relief: texture_2d<f32>;

// True for the plain stream power law, which routes by steepest descent and has no hillslopes, noise or strata.
override IS_PLAIN: bool = false;

// A receiver is one of the eight directions clockwise from the east, or else one of these.
const OUTLET = 8u;
// Only a damaged world has a pit that is not an outlet.
const PIT = 9u;
// Heights that are compared along rivers are fixed-point integers, so that a drop never rounds away.
const FIXED_PER_METRE = 65536.0;
const MAX_ELEVATION = 3e4;
// Weathering keeps this many metres of soil on gentle slopes. Only what lies beyond it counts as alluvium.
const REGOLITH = 1.5;
// No river has more cells, which bounds every walk along one.
const MAX_RIVER_CELLS = 60000;

fn to_fixed(height: f32) -> i32 {
    return i32(clamp(height, -MAX_ELEVATION, MAX_ELEVATION) * FIXED_PER_METRE);
}

// The height of one fixed-point level over another, in metres, or 0 if it is lower.
fn height_over(upper: i32, lower: i32) -> f32 {
    return select(0.0, f32(u32(upper - lower)) / FIXED_PER_METRE, upper > lower);
}

// The offset to the neighbour in a direction. The constants hold each offset plus one, in two bits.
fn offset_toward(direction: u32) -> vec2i {
    return vec2i((vec2u(0x5901au, 0x501a9u) >> vec2u(2u * direction)) & vec2u(3u)) - 1;
}

// Wraps a cell that is just past a periodic edge of the land. The water has edges of its own.
fn on_torus(cell: vec2i) -> vec2i {
    return cell + vec2i(evolution.wraps) * grid.size * (vec2i(cell < vec2i(0)) - vec2i(cell >= grid.size));
}

// The neighbour at an offset, or the nearest cell if that is off the map.
fn neighbour(cell: vec2i, offset: vec2i) -> vec2i {
    return nearest_on_map(on_torus(cell + offset));
}

fn forcing_at(cell: vec2i) -> Forcing {
    let texel = load_clamped(forcing, cell);
    return Forcing(texel.x, texel.y, texel.z, texel.w);
}

fn structure_at(cell: vec2i) -> Structure {
    let texel = textureLoad(structure, cell, 0);
    return Structure(texel.x, texel.y, texel.z, texel.w);
}

// The metres by which a cell that is not an outlet rises in this step.
fn uplift_at(cell: vec2i, height: f32) -> f32 {
    let share = 1.0 - evolution.follow * (1.0 - textureLoad(initial_relief, cell, 0).x);
    let rate = evolution.uplift_factor * share * forcing_at(cell).uplift + structure_at(cell).fault_uplift;
    return clamp(rate * evolution.years, min(-MAX_ELEVATION - height, 0.0), max(MAX_ELEVATION - height, 0.0));
}

// A cell's centre, in metres east and south of the north-west corner.
fn centre_of(cell: vec2i) -> vec2f {
    return (vec2f(cell) + 0.5) * grid.cell;
}

// Packs a cell into one word.
fn pack_cell(cell: vec2i) -> u32 {
    return u32(cell.x) | (u32(cell.y) << 16u);
}

fn unpack_cell(bits: u32) -> vec2i {
    return vec2i(i32(bits & 0xffffu), i32(bits >> 16u));
}
