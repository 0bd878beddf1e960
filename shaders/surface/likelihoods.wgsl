// The rules of bare clay. `surface/program.rs` writes a scene's own in place of this file.

#import surface/inputs

fn likelihoods(inputs: Inputs, push: f32) -> mat3x4f {
    return mat3x4f(vec4f(1.0), vec4f(1.0), vec4f(1.0));
}

fn overlaid(inputs: Inputs, weights: mat3x4f) -> f32 {
    return 0.0;
}
