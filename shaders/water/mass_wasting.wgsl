// Mass wasting: moves ground downhill between neighbours. Slopes beyond the talus angle slide, rivers undercut their
// banks, and still water smooths its bed. Both cells of a pair compute the same amount, so ground is conserved.

#import fields/stores
#import water/erosion

// Whether roots hold the soil on slopes.
override HAS_ROOT_COHESION: bool;

// The fraction of its height difference that one pair may remove in a run. A cell's eight pairs then cannot overshoot.
const MAX_RELAXATION = 1.0 / 12.0;
// A bank with this many metres of soil erodes as soil alone.
const SOIL_COVER = 0.2;

// What `store_bank_forcing` has just written about the flow in each cell. x is the discharge that erodes banks or,
// below 0, minus the depth of still water. y is `SlopeCell.depth`.
@group(0) @binding(auto) var scratch: texture_2d<f32>;

struct SlopeCell {
    ground: Ground,
    // The discharge that erodes banks, in m²/s.
    cutting: f32,
    // The depth of the water in metres if it is still, and otherwise 0.
    still_depth: f32,
    // The depth of the water, packed with the fraction of its strength that the soil has lost; -1 for a wall.
    depth: f32,
    // The roots' cohesion over the weight of the soil.
    cohesion: f32,
}

fn slope_cell_at(cell: vec2i) -> SlopeCell {
    let bank_forcing = textureLoad(scratch, nearest_on_map(wrapped(cell)), 0).xy;
    let depth = select(bank_forcing.y, -1.0, past_edge(cell));
    let here = ground_at(cell);
    var cohesion = 0.0;
    if HAS_ROOT_COHESION {
        let roots = plant_cover_at(nearest_on_map(wrapped(cell))).root_strength;
        cohesion = erosion.root_cohesion * roots / max(here.soil, 1e-3);
    }
    return SlopeCell(here, max(bank_forcing.x, 0.0), max(-bank_forcing.x, 0.0), depth, cohesion);
}

// The metres of ground that move from a higher cell to a lower one that is `fall` metres below it and `run` metres
// away. `weakened` and `cohesion` are the higher soil's, and `low_cutting` and `low_depth` are the bank-eroding
// discharge and the depth of the lower cell's river. `still_depth` is the depth of still water over both.
fn downhill_flux(
    high: Ground,
    weakened: f32,
    cohesion: f32,
    low_cutting: f32,
    low_depth: f32,
    still_depth: f32,
    fall: f32,
    run: f32,
) -> f32 {
    // The factor of a half is because eight neighbours diffuse twice as fast as four.
    let diffused = 0.5 * clock.erosion_interval / (run * run);
    let rock = bedrock_erodibility(high);
    let erodibility = mix(rock, 1.0, saturate(high.soil / SOIL_COVER));

    let talus = min(erosion.sliding * diffused, MAX_RELAXATION);
    var stable_slope = erosion.soil_slope * (1.0 - weakened);
    if HAS_ROOT_COHESION {
        // An infinite slope stands while tan θ ≤ tan φ + c / (γ z cos² θ).
        stable_slope += cohesion * (1.0 + fall * fall / (run * run));
    }
    // Each of the eight neighbours may take at most an eighth of the soil.
    let soil_slide = min(talus * max(fall - stable_slope * run, 0.0), high.soil / 8.0);
    let rockfall = talus * rock * max(fall - erosion.rock_slope * run, 0.0);
    let undercut = erosion.bank_cutting * low_cutting * min(fall, low_depth);
    let smoothed = erosion.smoothing * still_depth * fall;
    let total = soil_slide + rockfall + (undercut + smoothed) * diffused * erodibility;
    return min(total, MAX_RELAXATION * fall) * (1.0 - high.hardness);
}

// The metres of ground that a cell gains from (x) and loses to (y) the neighbour at `offset`.
fn exchange(cell: vec2i, here: SlopeCell, offset: vec2i) -> vec2f {
    let there = slope_cell_at(cell + offset);
    // Bases and changes are subtracted separately, because their sum would round away a small change on a mountain.
    let rise = reassociation_barrier(there.ground.base - here.ground.base)
        + reassociation_barrier(there.ground.change - here.ground.change);
    var high = here;
    var low = there;
    if rise > 0.0 {
        high = there;
        low = here;
    }
    let run = length(vec2f(offset) * grid.cell);
    let still_depth = min(here.still_depth, there.still_depth);
    let weakened = unpack_fraction(high.depth);
    let moved =
        downhill_flux(high.ground, weakened, high.cohesion, low.cutting, low.depth, still_depth, abs(rise), run);
    let has_no_wall = min(here.depth, there.depth) >= 0.0;
    return select(vec2f(0.0), vec2f(moved), vec2(rise > 0.0, rise <= 0.0) & vec2(has_no_wall));
}

// The sum of `exchange` with the two opposite neighbours at `offset` and `-offset`.
fn exchange_both_ways(cell: vec2i, here: SlopeCell, offset: vec2i) -> vec2f {
    return exchange(cell, here, offset) + exchange(cell, here, -offset);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let here = slope_cell_at(cell);
    let straight = exchange_both_ways(cell, here, EAST) + exchange_both_ways(cell, here, SOUTH);
    let diagonal = exchange_both_ways(cell, here, SOUTH + EAST) + exchange_both_ways(cell, here, SOUTH - EAST);
    let exchanged = straight + diagonal;
    store_eroded_ground(cell, here.ground, exchanged.x, exchanged.y);
}
