// Works out the weight of each terrain type at a cell, from the live fields.

#import expr/operations
#import surface/likelihoods
#import surface/still

@group(0) @binding(auto) var first_weights: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(auto) var middle_weights: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(auto) var last_weights: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(auto) var overlay: texture_storage_2d<r32float, write>;

// What four types take, in turn, of what is left.
fn claim(wanted: vec4f, left: ptr<function, f32>) -> vec4f {
    let passed = 1.0 - wanted;
    let offered = *left * vec4f(1.0, passed.x, passed.x * passed.y, passed.x * passed.y * passed.z);
    *left = offered.w * passed.w;
    return offered * wanted;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let noises = patch_noises(cell);
    let inputs = with_still_fields(cell, measured_inputs(cell, noises));
    let wanted = likelihoods(inputs, conditions.ragged * (0.6 * noises.y + 0.5 * noises.z));
    var left = 1.0;
    let first = claim(wanted[0], &left);
    let middle = claim(wanted[1], &left);
    let last = claim(wanted[2], &left);
    textureStore(first_weights, cell, first);
    textureStore(middle_weights, cell, middle);
    textureStore(last_weights, cell, last);
    if all(id.xy < textureDimensions(overlay)) {
        textureStore(overlay, cell, vec4f(overlaid(inputs, mat3x4f(first, middle, last))));
    }
}
