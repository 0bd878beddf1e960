// One pass of thermal erosion. Each cell exchanges ground with four others, which reckon the same amounts.

#import stack/entry

struct ThermalParams {
    // The offset to one of the four. The others are at right angles to it, and opposite.
    offset: vec2i,
}

@group(0) @binding(auto) var<storage> thermal: ThermalParams;
@group(0) @binding(auto) var source: texture_2d<f32>;
@group(0) @binding(auto) var result: texture_storage_2d<r32float, write>;
// In degrees. It is one texel if uniform.
@group(0) @binding(auto) var talus_angles: texture_2d<f32>;

// The fraction of the excess that moves. Over a quarter, four exchanges together could overshoot.
const RELAXATION = 0.24;

fn gain_from(cell: vec2i, offset: vec2i) -> f32 {
    let other = cell + offset;
    let rise = texel(source, other).x - texel(source, cell).x;
    // The higher cell's rock is what gives way.
    let angle = texel(talus_angles, select(cell, other, rise > 0.0)).x;
    let stable = tan(radians(min(angle, 89.99))) * length(vec2f(offset) * entry.cell);
    return f32(is_cell(other)) * RELAXATION * sign(rise) * max(abs(rise) - stable, 0.0);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    let turned = vec2i(-thermal.offset.y, thermal.offset.x);
    let along = gain_from(cell, thermal.offset) + gain_from(cell, -thermal.offset);
    textureStore(result, cell, texel(source, cell) + along + gain_from(cell, turned) + gain_from(cell, -turned));
}
