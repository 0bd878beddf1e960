// Evaluates the weight of each terrain type at a cell, from the live fields.

#import gpu/rectangle
#import surface/weights

// The weights of the 12 types, four to a texture, from the highest priority down.
@group(0) @binding(auto) var first_weights: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(auto) var middle_weights: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(auto) var last_weights: texture_storage_2d<rgba8unorm, write>;
// The value that the renderer shows as a colour map over the ground. It is one texel while there is none to show.
@group(0) @binding(auto) var overlay: texture_storage_2d<r32float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(rectangle_corner.texel + id.xy);
    if !on_map(cell) {
        return;
    }
    let noises = patch_noises(cell);
    let inputs = with_snow_and_moisture(cell, measured_inputs(cell, noises));
    let weights = weights_of(inputs, noises);
    textureStore(first_weights, cell, weights[0]);
    textureStore(middle_weights, cell, weights[1]);
    textureStore(last_weights, cell, weights[2]);
    if all(vec2u(cell) < textureDimensions(overlay)) {
        textureStore(overlay, cell, vec4f(overlaid(inputs, weights)));
    }
}
