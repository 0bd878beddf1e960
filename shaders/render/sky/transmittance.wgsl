// The share of light that gets from space to each height, at each elevation.

#import render/sky/air

const STEPS = 40;

@group(0) @binding(auto) var table: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let entry = table_entry(id.xy, textureDimensions(table));
    let rise = max(entry.y, horizon_rise(entry.x));
    let direction = vec3f(sqrt(1.0 - rise * rise), rise, 0.0);
    let whole = distance_to_space(entry.x, rise);
    var depth = vec3f(0.0);
    // Steps lengthen as the air thins.
    for (var step = 0; step < STEPS; step++) {
        let share = (f32(step) + 0.5) / f32(STEPS);
        let point = vec3f(0.0, PLANET + entry.x, 0.0) + whole * share * share * direction;
        depth += medium_at(height_of(point)).extinction * 2.0 * share * whole / f32(STEPS);
    }
    textureStore(table, id.xy, vec4f(exp(-depth), 1.0));
}
