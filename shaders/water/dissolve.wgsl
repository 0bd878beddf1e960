// Trades ground for suspended sediment. Water can hold a load that grows with its shear stress on
// the bed and with its depth, so a river cuts where a film does not.

#import fields/ledger
#import fields/stores
#import water/erosion

// Density × gravity × n², for a bed with Manning's n = 0.03.
const BED_DRAG = 8.829;
// The stress past the threshold at which water holds half of what it can, in Pa.
const HALF_LOAD_STRESS = 400.0;
// Water is still when it is well under this speed.
const STILL_SPEED = 0.3;
// Deeper still water smooths its bed no faster.
const SMOOTHING_DEPTH = 2.0;
// The share of a height difference that one batch may close, leaving room for the neighbours.
const STRIDE = 0.25;
// Under the simple rule water never fills up, so it cuts at this share of the rate.
const SIMPLE_SHARE = 0.3;

// For the slide kernel. x: discharge that cuts banks in m²/s or, below 0, the depth of still water.
// y: the depth with the strength that the soil has lost, or -1 for a wall.
@group(0) @binding(auto) var stir: texture_storage_2d<rg32float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let here = water_at(cell);
    let west = water_at(cell - EAST);
    let east = water_at(cell + EAST);
    let north = water_at(cell - SOUTH);
    let south = water_at(cell + SOUTH);
    let bed = ground_at(cell);
    let suspended = sediment_at(cell);

    // Only outflows run on this cell's own depth and slope.
    let outflows = max(vec4f(-west.speed.x, here.speed.x, -north.speed.y, here.speed.y), vec4f(0.0));
    let speed = length(outflows.xz + outflows.yw);
    let depth = max(here.depth, WET);
    // Plants bear some of the stress, and bind what the rest would lift.
    let bare = 1.0 - erosion.roots * texel_or_only(plant_cover, cell).x;
    // Water in the pores matters little until they are nearly full.
    let soaked = saturate(texel_or_only(soil_water, cell).x / erosion.soil_room);
    let weakened = erosion.weakening * soaked * soaked * soaked;
    let excess = max(bare * BED_DRAG * speed * speed * pow(depth, -1.0 / 3.0) - erosion.threshold * (1.0 - weakened), 0.0);
    let vigour = excess / (excess + HALF_LOAD_STRESS);
    let room = erosion.capacity * vigour * here.depth;

    // The ring is not ground, so a cell that drains only off the map is its river's base level.
    let rises = vec4f(west.ground, east.ground, north.ground, south.ground) - here.ground;
    let is_ground = !past_edge_around(cell) & (rises < vec4f(0.5 * WALL));
    let falls = select(vec4f(0.0), -rises, is_ground & (outflows > vec4f(0.0)));
    let fall = max(max(max(falls.x, falls.y), max(falls.z, falls.w)), 0.0);
    let surfaces = select(vec4f(0.0), rises + vec4f(west.depth, east.depth, north.depth, south.depth), is_ground);
    let headroom = max(max(max(surfaces.x, surfaces.y), max(surfaces.z, surfaces.w)), here.depth);

    let shares = vec2f(spent(speed / erosion.uptake_length * clock.batch), spent(erosion.settling / depth * clock.batch));
    let simple = erosion.simple_rule != 0u;
    let hunger = select(max(room - suspended, 0.0), SIMPLE_SHARE * room, simple) * shares.x * (1.0 - bed.hardness) * bare;
    let from_soil = min(hunger, bed.soil);
    let cut = min(from_soil + (hunger - from_soil) * rock_softness(bed), STRIDE * fall);
    let surplus = max(suspended - select(room, 0.0, simple), 0.0);
    let dropped = select(suspended, min(surplus * shares.y, STRIDE * headroom), here.depth > WET);

    store_ground(cell, bed, dropped, cut);
    textureStore(sediment_next, cell + 1, vec4f(suspended - dropped + select(cut, 0.0, simple)));
    book(GROUND_REMOVED, select(0.0, cut, simple), cell, clock.step);

    let still_depth = min(here.depth, SMOOTHING_DEPTH) * exp(-speed * speed / (STILL_SPEED * STILL_SPEED));
    let stirring = select(-still_depth, vigour * speed * here.depth, vigour > 0.0);
    textureStore(stir, cell, vec4f(stirring, select(with_share(here.depth, weakened), -1.0, is_wall(here)), 0.0, 0.0));
}
