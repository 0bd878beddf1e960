// Samples the cascaded shadow maps of plants and debris, which `render/cascades.rs` lays out.

#import gpu/samplers
#import noise/interleaved_gradient
#import render/view

// The light-space boxes of the three shadow cascades.
struct CascadeBoxes {
    // The light-space axes: right, up, and toward the light.
    axes: mat3x3f,
    // Each cascade's light-space centre (xyz) and half width (w), in metres. An unused cascade has almost no width.
    centres: array<vec4f, 3>,
    // Each cascade's half depth, in metres.
    depths: vec4f,
}

@group(0) @binding(auto) var<uniform> cascades: CascadeBoxes;
@group(0) @binding(auto) var cascade_depths: texture_depth_2d_array;

// Returns a dither value from 0 to 1 that is continuous across the tiles of a large picture.
fn screen_dither(pixel: vec2f) -> f32 {
    return interleaved_gradient_noise(pixel + view.dither_offset);
}

// Returns how far a light-space point is from a cascade's centre: 0 there, and 1 at its sides or at 70% of its half
// depth.
fn cascade_extent(light_pos: vec3f, cascade: i32) -> f32 {
    let offset = abs(light_pos - cascades.centres[cascade].xyz)
        / vec3f(cascades.centres[cascade].ww, 0.7 * cascades.depths[cascade]);
    return max(max(offset.x, offset.y), offset.z);
}

const NO_SHADOW_BIAS = 0.0;

// Returns the fraction of direct light that passes those objects, by percentage-closer filtering. Occluders within
// `bias` metres are ignored, and beyond the cascades the result is `fallback`.
fn object_shadow_at(position: vec3f, bias: f32, fallback: f32, pixel: vec2f) -> f32 {
    let light_pos = position * cascades.axes;
    let extents = vec3f(cascade_extent(light_pos, 0), cascade_extent(light_pos, 1), cascade_extent(light_pos, 2));
    let noise = screen_dither(pixel);
    // Take the finest cascade that holds the point. Dithering its edge hides the seam.
    let threshold = 0.99 - 0.15 * noise;
    let cascade = select(select(2, 1, extents.y < threshold), 0, extents.x < threshold);
    let centre =
        select(select(cascades.centres[2], cascades.centres[1], cascade == 1), cascades.centres[0], cascade == 0);
    let texel = 1.0 / f32(textureDimensions(cascade_depths).x);
    let uv = 0.5 + vec2f(0.5, -0.5) * (light_pos.xy - centre.xy) / centre.w;
    // A further bias of one and a half texels prevents shadow acne.
    let depth = 0.5 + 0.5 * (light_pos.z - centre.z + bias + 3.0 * texel * centre.w) / cascades.depths[cascade];

    var lit: f32;
    if IS_DETAILED {
        // Four taps form a cross, which the dither turns by up to a quarter turn.
        let offset_a = 0.9 * texel * vec2f(cos(1.57 * noise), sin(1.57 * noise));
        let offset_b = vec2f(-offset_a.y, offset_a.x);
        lit = 0.25
            * (
                tap(uv + offset_a, cascade, depth) + tap(uv - offset_a, cascade, depth)
                    + tap(uv + offset_b, cascade, depth) + tap(uv - offset_b, cascade, depth)
            );
    } else {
        lit = tap(uv, cascade, depth);
    }
    // The shadows fade into the fallback before the last cascade that holds the point ends.
    return mix(lit, fallback, smoothstep(0.55, 0.84, min(min(extents.x, extents.y), extents.z)));
}

// Takes one depth-compared sample of a cascade.
fn tap(uv: vec2f, cascade: i32, depth: f32) -> f32 {
    return textureSampleCompareLevel(cascade_depths, shadow_sampler, uv, cascade, depth);
}
