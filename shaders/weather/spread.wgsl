// Snow slides off steep ground, and soil water creeps downhill and toward drier soil.
// Both cells of a pair work out the same amount, so no water is made or lost.

#import fields/stores
#import fields/water
#import noise/hash
#import weather/season

override HAS_SNOW: bool;
override HAS_SOIL: bool;

// It runs once in this many spells.
const SPELLS = 4.0;
// The most that a cell gives to one neighbour.
const STRIDE = 0.2;
// Of snow on a slope that is well past its angle, in m/s.
const SLIDING = 0.05;
// Soil draws water as a fall of this many metres would, when it is dry beside full soil.
const SUCTION = 1.0;

// The ground, the snow and the soil water.
fn site_at(cell: vec2i) -> vec3f {
    let inside = nearest_on_map(wrapped(cell));
    let ground = select(water_at(inside).ground, WALL, past_edge(cell));
    return vec3f(ground, texel_or_only(snowpack, inside).x, texel_or_only(soil_water, inside).x);
}

// What goes from a cell to the one to its east or its south.
fn moved(first: vec3f, second: vec3f, cell: vec2i, run: f32) -> vec2f {
    let span = SPELLS * clock.spell * season.time_lapse;
    let fall = (first.x - second.x) / run;
    let sliding = SLIDING * saturate(2.0 * (abs(fall) - season.snow_slope));
    let pull = fall + SUCTION * (first.z - second.z) / (season.capacity * run);
    let shares = min(vec2f(sliding, season.spreading * abs(pull)) * span / run, vec2f(STRIDE));
    let is_forward = vec2f(fall, pull) > vec2f(0.0);
    let given = select(second.yz, first.yz, is_forward);
    let room = max(vec2f(DEEPEST_STORE, season.capacity) - select(first.yz, second.yz, is_forward), vec2f(0.0));
    let drops = floor(min(given, room) * shares / DROP + dither(hash_cell(wrapped(cell), 1u) + clock.step / 64u));
    let amounts = min(drops, floor(0.25 * given / DROP)) * DROP;
    return select(-amounts, amounts, is_forward) * f32(max(first.x, second.x) < 0.5 * WALL);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let here = site_at(cell);
    let across = moved(site_at(cell - EAST), here, cell - EAST, grid.cell.x) - moved(here, site_at(cell + EAST), cell, grid.cell.x);
    let down = moved(site_at(cell - SOUTH), here, cell - SOUTH, grid.cell.y) - moved(here, site_at(cell + SOUTH), cell, grid.cell.y);
    let next = here.yz + across + down;
    if HAS_SNOW {
        textureStore(snowpack_next, cell, vec4f(next.x));
    }
    if HAS_SOIL {
        textureStore(soil_water_next, cell, vec4f(next.y, textureLoad(soil_water, cell, 0).y, 0.0, 0.0));
    }
}
