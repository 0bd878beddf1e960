// The frame's one tone-mapping pass: from radiance to linear display values, from 0 to 1. It applies bloom, exposure
// and grading, and then a filmic curve. Anti-aliasing comes after it, so a highlight cannot swamp an edge.

#import gpu/samplers
#import gpu/srgb
#import render/hdr
#import render/sky/daylight

override HAS_BLOOM: bool;

struct Grading {
    // A factor on each channel.
    white_balance: vec3f,
    // The fraction of the light that is spread as bloom.
    bloom: f32,
    // The tile's corner and the size of its pixels, in a whole picture that runs from 0 to 1.
    tile_corner: vec2f,
    pixel_size: vec2f,
    contrast: f32,
    saturation: f32,
    // 1 if auto-exposure is on, and otherwise 0.
    @size(8) is_adapting: f32,
}

@group(0) @binding(auto) var<uniform> grading: Grading;
// The stops that `render/post/adapt` adds to the exposure.
@group(0) @binding(auto) var<uniform> adaptation: f32;
@group(0) @binding(auto) var radiance: texture_2d<f32>;
@group(0) @binding(auto) var bloom: texture_2d<f32>;
@group(0) @binding(auto) var display: texture_storage_2d<rgba16float, write>;

// Contrast turns about this radiance.
const MIDDLE_GREY = 0.18;
// How far dim colours fade toward blue-grey in full night.
const PURKINJE_STRENGTH = 0.45;
// How far the brightest colours blend toward white.
const HIGHLIGHT_DESATURATION = 0.1;
// The offset and the exponent of the power curve that adds contrast.
const TONE_TOE = 0.03;
const TONE_CONTRAST = 0.3;
// The coefficients a and b of the shoulder, x / √(x² + a·x + b).
const TONE_SHOULDER_LINEAR = 0.9;
const TONE_SHOULDER_CONSTANT = 0.34;

// Applies the white balance, the saturation and the contrast. Contrast scales all three channels alike.
fn graded(exposed: vec3f) -> vec3f {
    let balanced = max(exposed * grading.white_balance, vec3f(1e-9));
    let luminance = luminance_of(balanced);
    let saturated = mix(vec3f(luminance), balanced, grading.saturation);
    return clamp(saturated * pow(luminance / MIDDLE_GREY, grading.contrast - 1.0), vec3f(1e-9), vec3f(1e6));
}

// Passes each channel through one filmic S-curve. Bright colours desaturate a little.
fn filmic(exposed: vec3f) -> vec3f {
    let luminance = luminance_of(exposed);
    // Purkinje shift: colour fades toward blue at night. Bright pixels are spared, and so are those whose red is over
    // two to three times their luminance, such as firelight.
    let adapted = mix(
        exposed,
        luminance * MOON_TINT,
        PURKINJE_STRENGTH * daylight.night * (1.0 - smoothstep(0.3, 0.8, luminance))
            * saturate(3.0 - exposed.r / luminance),
    );
    let desaturated = mix(adapted, vec3f(luminance), HIGHLIGHT_DESATURATION * luminance / (1.0 + luminance));
    let contrasted = desaturated * pow(desaturated + TONE_TOE, vec3f(TONE_CONTRAST));
    return contrasted / sqrt(contrasted * contrasted + TONE_SHOULDER_LINEAR * contrasted + TONE_SHOULDER_CONSTANT);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(display)) {
        return;
    }
    let texel = textureLoad(radiance, id.xy, 0);
    var light = clamp(texel.rgb, vec3f(0.0), vec3f(MAX_RADIANCE));
    if HAS_BLOOM {
        let uv = grading.tile_corner + (vec2f(id.xy) + 0.5) * grading.pixel_size;
        light = mix(light, textureSampleLevel(bloom, linear, uv, 0.0).rgb, grading.bloom);
    }
    let mapped = filmic(graded(light * daylight.gain * exp2(grading.is_adapting * adaptation)));
    textureStore(display, id.xy, vec4f(mix(mapped, saturate(texel.rgb), saturate(texel.a / DISPLAY_ALPHA)), texel.a));
}
