// The sRGB transfer function, and the luminance of its primaries.

fn linear_to_srgb(color: vec3f) -> vec3f {
    let curved = 1.055 * pow(max(color, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curved, 12.92 * color, color < vec3f(0.0031308));
}

fn srgb_to_linear(color: vec3f) -> vec3f {
    return select(pow(max(color + 0.055, vec3f(1e-6)) / 1.055, vec3f(2.4)), color / 12.92, color < vec3f(0.04045));
}

fn luminance_of(color: vec3f) -> f32 {
    return dot(color, vec3f(0.21, 0.72, 0.07));
}
