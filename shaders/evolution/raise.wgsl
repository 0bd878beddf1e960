// Applies the uplift, and starts to fill the depressions along the last step's rivers.

#import evolution/segments

@group(0) @binding(auto) var receivers: texture_2d<f32>;
// In metres.
@group(0) @binding(auto) var uplifts: texture_storage_2d<r32float, write>;
// The ground after the uplift, in fixed point.
@group(0) @binding(auto) var raised: texture_storage_2d<r32sint, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let direction = min(u32(textureLoad(receivers, cell, 0).x), PIT);
    let here = ground_at(cell);
    let uplift = select(uplift_at(cell, here.base + here.change), 0.0, direction == OUTLET);
    let height = to_fixed(here.base) + to_fixed(here.change + uplift);
    textureStore(uplifts, cell, vec4f(uplift));
    textureStore(raised, cell, vec4i(height));
    // A lake's surface falls toward its outlet by a few fixed-point units in each cell. More are needed over thick
    // sediment, so that the way across it shifts off its own deposits, and noise makes that way wind.
    let least_drop = 1u + u32(8.0 * saturate(0.5 + structure_at(cell).steepness) + min(0.5 * here.soil, 200.0));
    let receiver = neighbour(cell, offset_toward(direction));
    store_segment(cell, Segment(pack_cell(receiver), u32(height), select(least_drop, 0u, direction >= OUTLET)));
}
