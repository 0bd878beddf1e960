// Triplanar mapping of the patterns, and bump mapping.

#import render/patterns

// A sample of a pattern, projected along three axes so that it does not stretch down cliffs.
struct TriplanarSample {
    height: f32,
    tone: f32,
    slope: vec3f,
}

// Adds one triplanar octave, with tiles of `size` metres, to `sum`. `blend` weights the three projections.
fn add_triplanar_octave(
    sum: TriplanarSample,
    layer: i32,
    position: vec3f,
    blend: vec3f,
    size: f32,
    footprint: f32,
) -> TriplanarSample {
    // The two side projections are tilted by about 11°, so that the pattern's rows do not run level.
    let top = scaled_pattern(pattern(layer, position.xz, size, footprint), blend.y);
    var east = Pattern();
    var south = Pattern();
    if IS_DETAILED {
        east = scaled_pattern(pattern_along(layer, position.zy, vec2f(0.98, 0.2), size, footprint), blend.x);
        south = scaled_pattern(pattern_along(layer, position.xy, vec2f(0.98, -0.2), size, footprint), blend.z);
    } else {
        // At low detail only the stronger of them is sampled.
        let faces_east = blend.x > blend.z;
        let point = select(position.xy, position.zy, faces_east);
        let side = pattern_along(layer, point, vec2f(0.98, select(-0.2, 0.2, faces_east)), size, footprint);
        east = scaled_pattern(side, blend.x * f32(faces_east));
        south = scaled_pattern(side, blend.z * f32(!faces_east));
    }
    let all = add_patterns(add_patterns(top, east), south);
    return TriplanarSample(
        sum.height + all.height,
        sum.tone + all.tone,
        sum.slope + vec3f(top.slope.x + south.slope.x, east.slope.y + south.slope.y, top.slope.y + east.slope.x),
    );
}

// Returns the weights of the three projections. The fourth power narrows the blend between them. A unit length, not a
// unit sum, keeps the noise's contrast.
fn triplanar_blend(normal: vec3f) -> vec3f {
    let fourth = normal * normal * normal * normal;
    return fourth / length(fourth);
}

// Tilts a normal by the gradient of some fine relief.
fn bumped(normal: vec3f, slope: vec3f) -> vec3f {
    return normalize(normal - slope + normal * dot(slope, normal));
}
