// What the ground's screen-space passes share. Each draws one triangle over the screen, and a depth test against the
// mask that `render/ground/classify` wrote keeps it to its own pixels.

#import gpu/bfloat16
#import render/scene_depth
#import render/screen_triangle

// The mask's values. A pass runs where the mask is no less than its triangle's depth.
const NOT_GROUND = 0.0;
const DRY_GROUND = 0.5;
const WET_GROUND = 1.0;

// As `render/ground/depth` writes it.
@group(0) @binding(auto) var ground_pixels: texture_2d<u32>;
// The members of `Wetness` at each pixel, as `render/ground/classify` writes them.
@group(0) @binding(auto) var pixel_wetness: texture_2d<f32>;

// Returns a corner of the triangle for the pixels whose mask is at least `least`. It lies between two of the mask's
// values, so that rounding cannot matter.
fn masked_triangle(index: u32, least: f32) -> vec4f {
    return vec4f(screen_triangle_corner(index), least - 0.25, 1.0);
}

// The surface of the ground or of its water at a pixel.
struct GroundPixel {
    position: vec3f,
    // The width in metres that textures are filtered over.
    footprint: f32,
    // The change of the bed's height across the pixel, in metres, if the picture is annotated.
    height_per_pixel: f32,
    // The strength of the rock's ledges, from 0 to 1.
    ledges: f32,
}

fn ground_pixel_at(pixel: vec2i) -> GroundPixel {
    let words = textureLoad(ground_pixels, pixel, 0).xy;
    let widths = unpack_bfloat16_pair(words.y);
    let lateral = lateral_offset(vec2f(pixel) + 0.5).xz;
    let in_perspective = view_depth_at(pixel) * (view.forward.xz + lateral);
    let map_pos = view.eye.xz + select(in_perspective, view.map_distance * lateral, IS_MAP);
    let position = vec3f(map_pos.x, bitcast<f32>(words.x), map_pos.y);
    return GroundPixel(position, max(widths.x, 1e-7), widths.y, select(widths.y, 0.0, IS_ANNOTATED));
}
