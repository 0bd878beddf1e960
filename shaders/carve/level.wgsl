// What the carving kernels share: the law, one level's cells, and what is given at each.

#import noise/hash

struct Law {
    wraps: vec2u,
    years: f32,
    area_exponent: f32,
    // The tangent of the talus angle.
    talus: f32,
    creep: f32,
    variation: f32,
    strata: f32,
    scree: f32,
    deposits: f32,
    strata_thickness: f32,
    seed: u32,
    extent: vec2f,
    incision: f32,
}

struct Spacing {
    size: vec2i,
    cell: vec2f,
    // The first cell's centre, in metres from the north-west corner.
    origin: vec2f,
    counts_per_rain: f32,
    radix: u32,
}

struct Round {
    index: u32,
    blend: f32,
}

struct Given {
    start: f32,
    // Metres a year. Below zero it marks an outlet.
    uplift: f32,
    erodibility: f32,
    rain: f32,
}

@group(0) @binding(auto) var<uniform> law: Law;
@group(0) @binding(auto) var<uniform> level: Spacing;
@group(0) @binding(auto) var<uniform> round: Round;
@group(0) @binding(auto) var given: texture_2d<f32>;
@group(0) @binding(auto) var ground: texture_2d<f32>;
@group(0) @binding(auto) var ground_next: texture_storage_2d<r32float, write>;

// On when only rivers wear the ground, which spares compiling and running the rest.
override IS_PLAIN: bool = false;

// The years of a steady state.
const FOREVER = 1e30;
// Stands for the tangent of 90°.
const SHEER = 1e9;
const CEILING = 1e5;
// Heights that are compared or summed along rivers are integers, so that a fall never rounds away.
const TICKS_PER_METRE = 8192.0;
const ZERO_TICKS = 0x40000000;
// Enough ticks that the middle of a step is still strictly between its ends.
const LEAST_FALL = 4u;
// Cliffs retreat this many times the erodibility, in metres a year: 2 mm for the usual rock.
const RETREAT = 100.0;

fn ticks(height: f32) -> u32 {
    return u32(i32(clamp(height, -CEILING, CEILING) * TICKS_PER_METRE) + ZERO_TICKS);
}

fn metres(ticks: u32) -> f32 {
    return f32(i32(ticks) - ZERO_TICKS) / TICKS_PER_METRE;
}

fn is_cell(cell: vec2i) -> bool {
    return all(cell >= vec2i(0)) && all(cell < level.size);
}

fn wrapped(cell: vec2i) -> vec2i {
    return cell + vec2i(law.wraps) * level.size * (vec2i(cell < vec2i(0)) - vec2i(cell >= level.size));
}

// Past an edge that does not wrap, the nearest cell.
fn nearest(cell: vec2i) -> vec2i {
    return clamp(wrapped(cell), vec2i(0), level.size - 1);
}

// The cell next inside one on an edge, or any other cell itself.
fn inner_cell(cell: vec2i) -> vec2i {
    let margin = vec2i(law.wraps == vec2u(0u)) * vec2i(level.size > vec2i(2));
    return clamp(cell, margin, level.size - 1 - margin);
}

fn position(cell: vec2i) -> vec2f {
    return level.origin + vec2f(cell) * level.cell;
}

fn given_at(cell: vec2i) -> Given {
    let texel = textureLoad(given, cell, 0);
    return Given(texel.x, texel.y, texel.z, texel.w);
}

fn is_outlet(here: Given) -> bool {
    return here.uplift < 0.0;
}

fn is_steady() -> bool {
    return law.years >= FOREVER;
}

// Its height if nothing wore it. Protected ground has no steady state but the one that it starts in.
fn unworn(here: Given) -> f32 {
    let is_fixed = is_outlet(here) || (is_steady() && here.erodibility == 0.0);
    return min(here.start + select(here.uplift * law.years, 0.0, is_fixed), CEILING);
}

// The most that slopes can have shed or gathered by now, in metres.
fn slope_work(here: Given) -> f32 {
    let rate = RETREAT * here.erodibility + 2.0 * here.uplift;
    return select(min(rate * law.years, CEILING), 0.0, is_outlet(here) || here.erodibility == 0.0);
}

// The lowest that a slope can be by now, with a river undercutting it all the while.
fn most_undercut(here: Given) -> f32 {
    return unworn(here) - 5.0 * slope_work(here);
}

// The most that a finishing touch may move the ground, so that young land keeps its shape.
fn most_retouched(here: Given, now: f32) -> f32 {
    return min(0.25 * max(unworn(here) - now, 0.0), slope_work(here));
}

fn ground_at(cell: vec2i) -> f32 {
    return textureLoad(ground, nearest(cell), 0).x;
}

fn store_ground(cell: vec2i, height: f32) {
    textureStore(ground_next, cell, vec4f(height));
}

// Columns and rows are under 2¹⁴.
fn packed(cell: vec2i) -> u32 {
    return u32(cell.x) | (u32(cell.y) << 16u);
}

fn unpacked(bits: u32) -> vec2i {
    return vec2i(i32(bits & 0xffffu), i32(bits >> 16u));
}

fn random_at(cell: vec2i, stream: u32) -> f32 {
    return unit_float(hash_cell(cell, hash(law.seed + u32(level.size.x)) + stream));
}
