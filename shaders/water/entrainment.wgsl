// Entrainment and deposition: exchanges ground with suspended sediment. The transport capacity grows with the bed
// shear stress and with the depth, so a river erodes where a thin film does not.

#import fields/mass_balance
#import water/bed_flow

// Whether a published law gives the capacity.
override HAS_TRANSPORT_LAW: bool;

// The density of quartz in water, over that of water.
const SUBMERGED_DENSITY = 1.65;
const POROSITY = 0.4;
const CRITICAL_SHIELDS = 0.047;
// Under the simple rule, eroded ground vanishes and the water never fills with sediment. To make up for that, it erodes
// at this fraction of the rate of clear water.
const SIMPLE_RULE_RATE = 0.3;

// The discharge of grains in m²/s, by Meyer-Peter and Müller (1948) or by Engelund and Hansen (1967).
fn sediment_discharge(flow: BedFlow) -> f32 {
    let reduced_gravity = SUBMERGED_DENSITY * GRAVITY;
    let shields = flow.shear_stress / (SPECIFIC_WEIGHT * SUBMERGED_DENSITY * erosion.grain_size);
    let excess = max(shields - CRITICAL_SHIELDS, 0.0);
    let bedload = 8.0 * excess * erosion.grain_size * sqrt(excess * reduced_gravity * erosion.grain_size);
    let total_load = 0.05 * flow.speed * flow.speed * shields * sqrt(shields * erosion.grain_size / reduced_gravity);
    return select(total_load, bedload, erosion.is_bedload != 0u);
}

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
    var capacity = erosion.capacity * flow.relative_excess * here.depth;
    if HAS_TRANSPORT_LAW {
        // The laws were fitted to rivers, and would have a steep film carry more than its own volume.
        let carried = sediment_discharge(flow) / ((1.0 - POROSITY) * max(flow.speed, 1e-9));
        capacity = erosion.time_lapse * min(carried, here.depth);
    }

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
    var settled_fraction = one_minus_exp(erosion.settling / depth * clock.erosion_interval);
    if HAS_TRANSPORT_LAW {
        // A surplus settles within the adaptation length too, and water that cannot move the grains drops them all.
        settled_fraction = select(max(entrained_fraction, settled_fraction), 1.0, capacity == 0.0);
    }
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
