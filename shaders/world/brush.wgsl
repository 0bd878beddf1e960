// One dab of a brush: a smooth mound of ground or water, added or taken away.

#import fields/ground
#import fields/ledger
#import fields/water

struct Dab {
    // Metres east and south of the north-west corner.
    centre: vec2f,
    radius: f32,
    // Metres at the centre.
    ground: f32,
    water: f32,
}

@group(0) @binding(auto) var<uniform> dab: Dab;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy) - 1;
    if !on_map(cell) {
        if all(cell <= grid.size) {
            keep_ring(cell);
        }
        return;
    }
    var flow = water_at(cell);
    let bed = ground_at(cell);
    let from_centre = distance((vec2f(cell) + 0.5) * grid.cell, dab.centre) / dab.radius;
    let weight = select(1.0 - smoothstep(0.0, 1.0, from_centre), 0.0, is_wall(flow));

    let raised = max(dab.ground, 0.0) * weight;
    let lowered = max(-dab.ground, 0.0) * weight;
    // Sculpting moves the bedrock with its soil, or a new mountain would slump at once.
    let change = bed.change + (raised - lowered);
    textureStore(ground_next, cell, vec4f(bed.base, change, bed.soil, bed.hardness));
    flow.ground = select(bed.base + change, WALL, is_wall(flow));
    flow.depth += dab.water * weight;
    store_water(cell, flow);

    book(GROUND_ADDED, raised, cell, 0u);
    book(GROUND_REMOVED, lowered, cell, 0u);
    book(WATER_ADDED, dab.water * weight, cell, 0u);
}
