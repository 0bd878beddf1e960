// The flow over one cell's bed, as the kernels that exchange ground with suspended sediment see it.

#import fields/stores
#import water/erosion

// Whether a raster gives the friction.
override HAS_ROUGHNESS_MAP: bool;

// ρ·g for water, in N/m³.
const SPECIFIC_WEIGHT = 9810.0;
// The excess shear stress at which `BedFlow.relative_excess` is a half, in Pa.
const HALF_LOAD_STRESS = 400.0;
// Water counts as still when it is well under this speed, in m/s.
const STILL_SPEED = 0.3;
// Still water that is deeper than this many metres smooths its bed no faster.
const SMOOTHING_DEPTH = 2.0;
// The fraction of a height difference that one update may erode or fill, which leaves the rest for the neighbours.
const MAX_RELAXATION = 0.25;

// Manning's n² at each cell's east and south face.
@group(0) @binding(auto) var roughness: texture_2d<f32>;
// For the mass wasting kernel. x is the discharge that erodes banks in m²/s or, below 0, minus the depth of still
// water. y is the depth, whose lowest byte holds the fraction of its strength that the soil has lost, or -1 for a wall.
@group(0) @binding(auto) var scratch: texture_storage_2d<rg32float, write>;

struct BedFlow {
    // The speeds out through the west, east, north and south faces, in m/s.
    outflows: vec4f,
    speed: f32,
    manning_squared: f32,
    // The fraction of the shear stress that plants leave to the ground.
    unprotected: f32,
    // The fraction of its strength that the soil has lost to pore water.
    weakened: f32,
    // In Pa.
    shear_stress: f32,
    // The bed shear stress beyond the critical one, mapped to the range from 0 to 1.
    relative_excess: f32,
}

// Manning's n² on a cell's bed, which is the mean over its four faces.
fn manning_squared_at(cell: vec2i) -> f32 {
    if !HAS_ROUGHNESS_MAP {
        return erosion.manning_squared;
    }
    let west = textureLoad(roughness, padded_texel(cell - EAST), 0).x;
    let north = textureLoad(roughness, padded_texel(cell - SOUTH), 0).y;
    return dot(vec4f(textureLoad(roughness, padded_texel(cell), 0).xy, west, north), vec4f(0.25));
}

fn bed_flow_at(cell: vec2i, here: Water, west: Water, north: Water) -> BedFlow {
    var flow: BedFlow;
    // The speed comes from outflows alone, because only they flow with this cell's own depth and slope. A cell holds
    // the velocities through its east and south faces.
    flow.outflows = max(vec4f(-west.velocity.x, here.velocity.x, -north.velocity.y, here.velocity.y), vec4f(0.0));
    flow.speed = length(flow.outflows.xz + flow.outflows.yw);
    flow.manning_squared = manning_squared_at(cell);
    flow.unprotected = 1.0 - erosion.roots * plant_cover_at(cell).root_strength;
    // Pore water weakens the soil little until it is nearly saturated.
    let saturation = saturate(soil_water_at(cell).depth / erosion.soil_capacity);
    flow.weakened = erosion.weakening * saturation * saturation * saturation;
    let drag = flow.unprotected * (SPECIFIC_WEIGHT * flow.manning_squared);
    flow.shear_stress = drag * flow.speed * flow.speed * pow(max(here.depth, WET), -1.0 / 3.0);
    let excess_stress = max(flow.shear_stress - critical_stress(flow), 0.0);
    flow.relative_excess = excess_stress / (excess_stress + HALF_LOAD_STRESS);
    return flow;
}

// In Pa.
fn critical_stress(flow: BedFlow) -> f32 {
    return erosion.threshold * (1.0 - flow.weakened);
}

// Writes what the mass wasting kernel needs of a cell's water.
fn store_bank_forcing(cell: vec2i, here: Water, flow: BedFlow) {
    let still_depth = min(here.depth, SMOOTHING_DEPTH) * exp(-flow.speed * flow.speed / (STILL_SPEED * STILL_SPEED));
    let bank_forcing = select(-still_depth, flow.relative_excess * flow.speed * here.depth, flow.relative_excess > 0.0);
    let packed_depth = select(pack_fraction(here.depth, flow.weakened), -1.0, is_wall(here));
    textureStore(scratch, cell, vec4f(bank_forcing, packed_depth, 0.0, 0.0));
}
