// Entrainment and deposition: exchanges ground with suspended sediment. The transport capacity grows with the bed
// shear stress and with the depth, so a river erodes where a thin film does not.

#import fields/mass_balance
#import water/bed_flow

// Under the simple rule, eroded ground vanishes and the water never fills with sediment. To make up for that, it erodes
// at this fraction of the rate of clear water.
const SIMPLE_RULE_RATE = 0.3;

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

    let flow = bed_flow_at(cell, here, west, north);
    let depth = max(here.depth, WET);
    let capacity = erosion.capacity * flow.relative_excess * here.depth;

    // Ghost cells are not ground, so a cell that drains only off the map is its river's base level. `fall` limits
    // erosion by the greatest drop that water flows out over, and `headroom` limits deposition by the highest water
    // surface in this cell or an edge neighbour.
    let rises = vec4f(west.ground, east.ground, north.ground, south.ground) - here.ground;
    let is_ground = !past_edge_around(cell) & (rises < vec4f(0.5 * WALL));
    let falls = select(vec4f(0.0), -rises, is_ground & (flow.outflows > vec4f(0.0)));
    let fall = max(max(max(falls.x, falls.y), max(falls.z, falls.w)), 0.0);
    let surfaces = select(vec4f(0.0), rises + vec4f(west.depth, east.depth, north.depth, south.depth), is_ground);
    let headroom = max(max(max(surfaces.x, surfaces.y), max(surfaces.z, surfaces.w)), here.depth);

    let entrained_fraction = one_minus_exp(flow.speed / erosion.uptake_length * clock.erosion_interval);
    let settled_fraction = one_minus_exp(erosion.settling / depth * clock.erosion_interval);
    // Under the simple rule, entrained ground vanishes in place of being carried and deposited.
    let simple = erosion.simple_rule != 0u;
    let capacity_deficit = select(max(capacity - suspended, 0.0), SIMPLE_RULE_RATE * capacity, simple);
    // Plants take some of the shear stress, and their roots bind what the rest would lift.
    let demand = capacity_deficit * entrained_fraction * (1.0 - bed.hardness) * flow.unprotected;
    let from_soil = min(demand, bed.soil);
    let entrained = min(from_soil + (demand - from_soil) * bedrock_erodibility(bed), MAX_RELAXATION * fall);
    let surplus = max(suspended - select(capacity, 0.0, simple), 0.0);
    let deposited = select(suspended, min(surplus * settled_fraction, MAX_RELAXATION * headroom), here.depth > WET);

    store_eroded_ground(cell, bed, deposited, entrained);
    // The sediment's texture has a border of ghost cells, so its texels are offset by 1.
    textureStore(sediment_next, cell + 1, vec4f(suspended - deposited + select(entrained, 0.0, simple)));
    record_flux(GROUND_REMOVED, select(0.0, entrained, simple), cell, clock.step);
    store_bank_forcing(cell, here, flow);
}
