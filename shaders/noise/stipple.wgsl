// From 0 to 1, and unlike at the pixels around (Jimenez 2014).
fn stipple_at(pixel: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
}
