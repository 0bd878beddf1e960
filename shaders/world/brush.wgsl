// What a dab does to the ground.

#import fields/ground
#import fields/ledger
#import fields/water
#import noise/perlin
#import world/dab

// Of the sides of a dam or a cutting: gentler than rock crumbles at. They end this many radii out.
const BANK_SLOPE = 0.9;
const BANK_REACH = 4.0;

// How far the ground has been moved by hand, which is neither wear nor deposit.
@group(0) @binding(auto) var sculpted: texture_storage_2d<r32float, read_write>;

// Near cells and far ones, so that a wide brush smooths hills and not only their grain.
fn mean_around(cell: vec2i) -> f32 {
    let far = max(vec2i(0.12 * dab.radius / grid.cell), vec2i(1));
    let beside = height_at(cell + EAST) + height_at(cell - EAST) + height_at(cell + SOUTH) + height_at(cell - SOUTH);
    let beyond = height_at(cell + far * EAST) + height_at(cell - far * EAST) + height_at(cell + far * SOUTH) + height_at(cell - far * SOUTH);
    return (beside + beyond + 2.0 * height_at(cell)) / 10.0;
}

fn bumps(cell: vec2i) -> f32 {
    let point = (vec2f(cell) + 0.5) * grid.cell / max(0.5 * dab.radius, 3.0 * grid.cell.x);
    return perlin(point, dab.seed).x + 0.45 * perlin(2.3 * point, dab.seed + 1u).x + 0.2 * perlin(5.1 * point, dab.seed + 2u).x;
}

fn rise_at(cell: vec2i, reach: Reach) -> f32 {
    let height = height_at(cell);
    if dab.earthwork == 0.0 {
        if reach.weight == 0.0 {
            return 0.0;
        }
        return reach.weight * (dab.ground + dab.roughness * bumps(cell) + dab.smoothing * (mean_around(cell) - height) + dab.levelling * (reach.level - height));
    }
    let crest = max(0.25, grid.cell.x / dab.radius);
    let dam = reach.level - BANK_SLOPE * dab.radius * max(reach.away - crest, 0.0);
    let channel = reach.level - dab.earthwork * min(reach.away * reach.away, 1.0) + BANK_SLOPE * dab.radius * max(reach.away - 1.0, 0.0);
    return select(min(channel - height, 0.0), max(dam - height, 0.0), dab.earthwork > 0.0) * f32(reach.away < BANK_REACH);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let bed = ground_at(cell);
    let rise = select(rise_at(cell, reach_at(cell)), 0.0, is_wall(water_at(cell)));

    // Sculpting moves the bedrock with its soil, or a new mountain would slump at once. An earthwork's sides would shed theirs.
    let change = apart(bed.change + rise);
    let soil = select(bed.soil, max(bed.soil - abs(rise), 0.0), dab.earthwork != 0.0);
    textureStore(ground_next, cell, vec4f(bed.base, change, soil, bed.hardness));
    textureStore(sculpted, cell, textureLoad(sculpted, cell) + (change - bed.change));
    book(GROUND_ADDED, rise, cell, 0u);
    book(GROUND_REMOVED, -rise, cell, 0u);
}
