// The stream power rule: running water cuts the ground in proportion to its slope and a power of its discharge, and
// drops its load where the slope eases. Water crosses only a cell's four faces, which favours gullies along the grid's
// axes. The smoothed discharge, the diagonal slope and `OBLIQUE_GAIN` together cancel that.

#import noise/perlin_3d
#import water/bed_flow

// Upwind fluxes spread a stream sideways most where it runs diagonally, which would leave its gully shallower. Its cut
// is raised by this fraction there. The value makes eroded noise isotropic.
const OBLIQUE_GAIN = 0.2;
// The wavelength of the larger of the two octaves of noise in the erodibility, in cells.
const VARIATION_CELLS = 7.0;
// The part of that noise that acts on soil. Bedrock has all of it.
const SOIL_VARIATION = 0.3;

// The discharges in m²/s through the four faces between five cells in a line, weighted by 1, 3, 3 and 1 eighths.
// `axis` is `EAST` or `SOUTH`.
fn line_discharge(middle: vec2i, axis: vec2i) -> f32 {
    let a = water_at(middle - 2 * axis);
    let b = water_at(middle - axis);
    let c = water_at(middle);
    let d = water_at(middle + axis);
    let e = water_at(middle + 2 * axis);
    let velocities = vec2f(axis) * mat4x2f(a.velocity, b.velocity, c.velocity, d.velocity);
    let behind = vec4f(a.depth, b.depth, c.depth, d.depth);
    let upwind_depths = select(vec4f(behind.yzw, e.depth), behind, velocities > vec4f(0.0));
    return dot(velocities * upwind_depths, vec4f(0.125, 0.375, 0.375, 0.125));
}

// The discharge along an axis in m²/s, smoothed over 3 × 3 cells. That spreads each cut over a channel's width.
fn smoothed_discharge(cell: vec2i, axis: vec2i) -> f32 {
    var sum = 0.0;
    for (var side = -1; side <= 1; side++) {
        sum += select(0.25, 0.5, side == 0) * line_discharge(cell + side * axis.yx, axis);
    }
    return sum;
}

// How far a neighbour's ground (x) and water surface (y) are below this cell's, in metres. Both are 0 for a wall or a
// ghost cell, so a cell that drains only off the map is its river's base level.
fn drop_to(cell: vec2i, here: Water, offset: vec2i) -> vec2f {
    let there = water_at(cell + offset);
    let ground = reassociation_barrier(here.ground - there.ground);
    let drops = vec2f(ground, ground + reassociation_barrier(here.depth - there.depth));
    return select(drops, vec2f(0.0), past_edge(cell + offset) | is_wall(there) | is_wall(here));
}

// What a cell's eight neighbours say of its place on the slope.
struct Relief {
    // The drop to the lowest neighbouring ground, in metres.
    fall: f32,
    // The rise from this cell's water surface to the highest neighbouring one, in metres.
    rise: f32,
    // The downhill slope of the water surface.
    slope: f32,
}

fn relief_at(cell: vec2i, here: Water) -> Relief {
    var relief = Relief();
    var diagonal_drops = vec2f(0.0);
    for (var line = 0; line < 4; line++) {
        // The lines run east, south, south-east and north-east.
        let offset = vec2i(i32(line != 1), select(min(line, 1), -1, line == 3));
        let ahead = drop_to(cell, here, offset);
        let behind = drop_to(cell, here, -offset);
        relief.fall = max(relief.fall, max(ahead.x, behind.x));
        relief.rise = max(relief.rise, -min(ahead.y, behind.y));
        // After the loop, these are the upwind differences of the last two lines.
        diagonal_drops = vec2f(diagonal_drops.y, select(-max(behind.y, 0.0), max(ahead.y, 0.0), ahead.y > behind.y));
    }
    let along_axes = 0.5 * vec2f(diagonal_drops.x + diagonal_drops.y, diagonal_drops.x - diagonal_drops.y);
    relief.slope = length(along_axes / grid.cell);
    return relief;
}

// The natural logarithm of the factor by which noise changes a cell's erodibility. It seeds gullies on a smooth slope.
fn log_variation(cell: vec2i, bed: Ground) -> f32 {
    let point = vec3f(vec2f(cell), (bed.base + bed.change) / grid.cell.x) / VARIATION_CELLS;
    // The octaves' matrix doubles a point, and turns the noise's lattice away from the grid.
    return erosion.variation * fbm_3d(NEXT_OCTAVE_3D * (0.5 * point), 2.0, 1.0, erosion.seed);
}

// How fast the water lowers bare soil, in m/s.
fn incision_rate(cell: vec2i, flow: BedFlow, slope: f32) -> f32 {
    let discharge = vec2f(smoothed_discharge(cell, EAST), smoothed_discharge(cell, SOUTH));
    let squared = max(dot(discharge, discharge), 1e-24);
    // (n·q)^0.6, which is the normal depth of this discharge on a slope of 1.
    let unit_depth = pow(max(flow.manning_squared * squared, 1e-30), 0.3);
    let shear_stress = flow.unprotected * SPECIFIC_WEIGHT * unit_depth * pow(max(slope, 1e-12), 0.7);
    let excess_fraction = max(1.0 - critical_stress(flow) / max(shear_stress, 1e-12), 0.0);
    let obliqueness = 2.0 * abs(discharge.x * discharge.y) / squared;
    return erosion.incision * excess_fraction * unit_depth * slope * (1.0 + OBLIQUE_GAIN * obliqueness);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let here = water_at(cell);
    let flow = bed_flow_at(cell, here, water_at(cell - EAST), water_at(cell - SOUTH));
    store_bank_forcing(cell, here, flow);
    let relief = relief_at(cell, here);
    let cut = incision_rate(cell, flow, relief.slope) * clock.erosion_interval;

    let bed = ground_at(cell);
    let variation = log_variation(cell, bed);
    let demand = cut * (1.0 - bed.hardness) * flow.unprotected * exp(SOIL_VARIATION * variation);
    let from_soil = min(demand, bed.soil);
    let from_rock = (demand - from_soil) * bedrock_erodibility(bed) * exp((1.0 - SOIL_VARIATION) * variation);
    let entrained = min(from_soil + from_rock, MAX_RELAXATION * relief.fall);

    let suspended = sediment_at(cell);
    let steepness = relief.slope / erosion.fan_slope;
    let settling_time = erosion.settling_time * (1.0 + steepness * steepness);
    let settled = suspended * one_minus_exp(clock.erosion_interval / settling_time);
    let deposited = select(suspended, min(settled, MAX_RELAXATION * (here.depth + relief.rise)), here.depth > WET);

    store_eroded_ground(cell, bed, deposited, entrained);
    // The sediment's texture has a border of ghost cells, so its texels are offset by 1.
    textureStore(sediment_next, cell + 1, vec4f(suspended - deposited + entrained));
}
