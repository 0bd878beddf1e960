// Wyvill's blending function, of the square of the distance in radii.
fn blend_at(squared: f32) -> f32 {
    let x = min(squared, 1.0);
    return ((-4.0 * x + 17.0) * x - 22.0) * x / 9.0 + 1.0;
}
