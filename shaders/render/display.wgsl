// From light to the codes of a pixel.

#import noise/hash
#import render/sky/daylight
#import render/view

// sRGB from light. Each channel takes one S-curve, and bright colours spill a little into the others, as on film.
fn display(radiance: vec3f) -> vec3f {
    let exposed = max(radiance * daylight.gain, vec3f(1e-9));
    let luminance = dot(exposed, vec3f(0.21, 0.72, 0.07));
    // Colour fades by night, as it does for the eye, but for what is bright or fiery.
    let seen = mix(exposed, luminance * MOON_TINT, 0.45 * daylight.night * (1.0 - smoothstep(0.3, 0.8, luminance)) * saturate(3.0 - exposed.r / luminance));
    let spilled = mix(seen, vec3f(luminance), 0.1 * luminance / (1.0 + luminance));
    let contrasted = spilled * pow(spilled + 0.03, vec3f(0.3));
    let mapped = contrasted / sqrt(contrasted * contrasted + 0.9 * contrasted + 0.34);
    return select(1.055 * pow(mapped, vec3f(1.0 / 2.4)) - 0.055, 12.92 * mapped, mapped < vec3f(0.0031308));
}

// Half a code of noise hides the bands in a gradient.
fn dithered(color: vec3f, pixel: vec2f) -> vec4f {
    return vec4f(color + (unit_float(hash_cell(vec2i(pixel + view.corner), 0u)) - 0.5) / 255.0, 1.0);
}
