// Moves ground downhill between neighbours: slopes past the talus angle slide, rivers undercut
// their banks, and still water smooths its bed. Both cells of a pair work out the same amount,
// so no ground is made or lost.

#import water/erosion

// The most of a height difference that one pair closes in a batch. Eight pairs cannot overshoot.
const STRIDE = 1.0 / 12.0;
// A bank with this much soil wears as soil alone.
const SOIL_COVER = 0.2;

@group(0) @binding(auto) var stir: texture_2d<f32>;

struct Site {
    ground: Ground,
    cutting: f32,
    still_depth: f32,
    depth: f32,
}

fn site_at(cell: vec2i) -> Site {
    let stirring = textureLoad(stir, nearest_on_map(wrapped(cell)), 0).xy;
    return Site(ground_at(cell), max(stirring.x, 0.0), max(-stirring.x, 0.0), select(stirring.y, -1.0, past_edge(cell)));
}

// The ground that goes from the higher site to the lower one.
fn shed(high: Ground, weakened: f32, low_cutting: f32, low_depth: f32, still_depth: f32, fall: f32, run: f32) -> f32 {
    // Eight neighbours diffuse twice as fast as four.
    let diffused = 0.5 * clock.batch / (run * run);
    let rock = rock_softness(high);
    let softness = mix(rock, 1.0, saturate(high.soil / SOIL_COVER));

    let talus = min(erosion.sliding * diffused, STRIDE);
    let soil_slide = min(talus * max(fall - erosion.soil_slope * (1.0 - weakened) * run, 0.0), high.soil / 8.0);
    let rockfall = talus * rock * max(fall - erosion.rock_slope * run, 0.0);
    let undercut = erosion.bank_cutting * low_cutting * min(fall, low_depth);
    let smoothed = erosion.smoothing * still_depth * fall;
    return min(soil_slide + rockfall + (undercut + smoothed) * diffused * softness, STRIDE * fall) * (1.0 - high.hardness);
}

// What this cell gains from, and loses to, one neighbour.
fn trade(cell: vec2i, here: Site, offset: vec2i) -> vec2f {
    let there = site_at(cell + offset);
    let rise = apart(there.ground.base - here.ground.base) + apart(there.ground.change - here.ground.change);
    var high = here;
    var low = there;
    if rise > 0.0 {
        high = there;
        low = here;
    }
    let run = length(vec2f(offset) * grid.cell);
    let moved = shed(high.ground, share_in(high.depth), low.cutting, low.depth, min(here.still_depth, there.still_depth), abs(rise), run);
    return select(vec2f(0.0), vec2f(moved), vec2(rise > 0.0, rise <= 0.0) & vec2(min(here.depth, there.depth) >= 0.0));
}

fn trade_both_ways(cell: vec2i, here: Site, offset: vec2i) -> vec2f {
    return trade(cell, here, offset) + trade(cell, here, -offset);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let here = site_at(cell);
    let straight = trade_both_ways(cell, here, EAST) + trade_both_ways(cell, here, SOUTH);
    let diagonal = trade_both_ways(cell, here, SOUTH + EAST) + trade_both_ways(cell, here, SOUTH - EAST);
    let traded = straight + diagonal;
    store_ground(cell, here.ground, traded.x, traded.y);
}
