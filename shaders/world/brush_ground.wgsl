// Applies a dab, which is one stamp of a brush stroke, to the ground.

#import fields/ground
#import fields/mass_balance
#import fields/water
#import noise/perlin
#import world/dab
#import world/stroke

// The gradient of the sides of a dam or a channel. That is an angle of 42°, which is gentler than the default angle at
// which rock fails.
const BANK_SLOPE = 0.9;
// The sides of a dam or a channel end this many radii from its centre line, as in `src/world/edit/brush.rs`.
const BANK_RADII = 4.0;

// The metres by which brushes have raised the ground, which are neither erosion nor deposition.
@group(0) @binding(auto) var sculpted: texture_storage_2d<r32float, read_write>;
@group(0) @binding(auto) var<storage> stroke_levels: StrokeLevels;

// The mean height of a cell, its neighbours and four cells further out, so that a wide brush smooths whole hills.
fn mean_around(cell: vec2i) -> f32 {
    let far = max(vec2i(0.12 * dab.radius / grid.cell), vec2i(1));
    let beside = height_at(cell + EAST) + height_at(cell - EAST) + height_at(cell + SOUTH) + height_at(cell - SOUTH);
    let beyond = height_at(cell + far * EAST) + height_at(cell - far * EAST)
        + height_at(cell + far * SOUTH) + height_at(cell - far * SOUTH);
    return (beside + beyond + 2.0 * height_at(cell)) / 10.0;
}

// Three octaves of Perlin noise, the coarsest on a lattice of half the dab's radius, or three cells if that is more.
// The scales and weights are chosen for looks.
fn bumps(cell: vec2i) -> f32 {
    let point = (vec2f(cell) + 0.5) * grid.cell / max(0.5 * dab.radius, 3.0 * grid.cell.x);
    return perlin(point, dab.seed).x
        + 0.45 * perlin(2.3 * point, dab.seed + 1u).x
        + 0.2 * perlin(5.1 * point, dab.seed + 2u).x;
}

// The metres by which the dab raises a cell's ground.
fn rise_at(cell: vec2i, falloff: Falloff) -> f32 {
    let height = height_at(cell);
    let level = dab.level + mix(stroke_levels.present, stroke_levels.previous, falloff.back);
    if dab.earthwork == 0.0 {
        if falloff.weight == 0.0 {
            return 0.0;
        }
        let smoothed = dab.smoothing * (mean_around(cell) - height);
        let levelled = dab.levelling * (level - height);
        return falloff.weight * (dab.ground + dab.roughness * bumps(cell) + smoothed + levelled);
    }
    // `dab.earthwork` is positive for a dam, and is minus the depth for a channel. `level` is the height of the
    // dam's top or the channel's bed. `falloff.away` is the distance from the stroke in radii, and `crest` is the half
    // width of the dam's level top in the same unit.
    let crest = max(0.25, grid.cell.x / dab.radius);
    let dam = level - BANK_SLOPE * dab.radius * max(falloff.away - crest, 0.0);
    let channel = level - dab.earthwork * min(falloff.away * falloff.away, 1.0)
        + BANK_SLOPE * dab.radius * max(falloff.away - 1.0, 0.0);
    let rise = select(min(channel - height, 0.0), max(dam - height, 0.0), dab.earthwork > 0.0);
    return rise * f32(falloff.away < BANK_RADII);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = dab.first_cell + vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let bed = ground_at(cell);
    let rise = select(rise_at(cell, falloff_at(cell)), 0.0, is_wall(water_at(cell)));

    // Sculpting moves the bedrock with its soil, or a new mountain would slump at once. An earthwork is bare rock,
    // because its steep sides would shed their soil.
    let change = reassociation_barrier(bed.change + rise);
    let soil = select(bed.soil, max(bed.soil - abs(rise), 0.0), dab.earthwork != 0.0);
    textureStore(ground_next, cell, vec4f(bed.base, change, soil, bed.hardness));
    textureStore(sculpted, cell, textureLoad(sculpted, cell) + (change - bed.change));
    record_flux(GROUND_ADDED, rise, cell, NO_STEP);
    record_flux(GROUND_REMOVED, -rise, cell, NO_STEP);
}
