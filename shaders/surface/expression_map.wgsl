// Evaluates four expressions of the rules' inputs at each cell.

#import expr/operations
#import gpu/rectangle
#import surface/estimates
#import surface/mapped_values

@group(0) @binding(auto) var values_out: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(rectangle_corner.texel + id.xy);
    if on_map(cell) {
        let inputs = with_snow_and_moisture(cell, measured_inputs(cell, patch_noises(cell)));
        textureStore(values_out, cell, saturate(mapped_values(inputs)));
    }
}
