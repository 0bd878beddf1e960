// Lets water leave where the terrain's data ends, as if dry land went on at the same slope.

#import water/laws/shared

struct Outfall {
    cell: vec2i,
    // The step toward the cell with no data.
    outward: vec2i,
    // The metres that the land would fall in that step.
    drop: f32,
    slot: u32,
}

@group(0) @binding(auto) var<storage> outfalls: array<Outfall>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&outfalls) {
        let outfall = outfalls[id.x];
        let depth = water_at(outfall.cell).depth;
        let normal = normal_velocity(outfall.cell, outfall.outward, (outfall.drop + depth) / spacing(outfall.outward));
        let speed = min(normal, free_outflow_speed(outfall.cell, outfall.outward));
        impose_outward(outfall.slot, outfall.outward, select(0.0, speed, depth > WET));
    }
}
