// From the types' likelihoods to their weights.

#import expr/operations
#import surface/likelihoods
#import surface/still

// What four types take, in turn, of what is left.
fn claim(wanted: vec4f, left: ptr<function, f32>) -> vec4f {
    let passed = 1.0 - wanted;
    let offered = *left * vec4f(1.0, passed.x, passed.x * passed.y, passed.x * passed.y * passed.z);
    *left = offered.w * passed.w;
    return offered * wanted;
}

fn weights_of(inputs: Inputs, noises: vec3f) -> mat3x4f {
    let wanted = likelihoods(inputs, conditions.ragged * (0.6 * noises.y + 0.5 * noises.z));
    var left = 1.0;
    let first = claim(wanted[0], &left);
    let middle = claim(wanted[1], &left);
    return mat3x4f(first, middle, claim(wanted[2], &left));
}
