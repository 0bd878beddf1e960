// Annotations over the ground: a colour-mapped overlay, contour lines and the brush outline. They are drawn after tone
// mapping, so that they have their legend's colours at any exposure.

#import gpu/srgb
#import render/ground/pixel
#import render/maps
#import render/no_overlay
#import render/surround

// As `render/post/tone_map` writes it. Its alpha is the share of each pixel that shows the ground.
@group(0) @binding(auto) var display: texture_2d<f32>;
@group(0) @binding(auto) var annotated_out: texture_storage_2d<rgba16float, write>;
@group(0) @binding(auto) var overlay: texture_2d<f32>;

// Returns the overlay's value in a cell, clamped to the edge of the map.
fn overlay_cell(cell: vec2i) -> f32 {
    return textureLoad(overlay, clamp(cell, vec2i(0), vec2i(textureDimensions(overlay)) - 1), 0).x;
}

// Returns the overlay's sRGB colour at a map position: its bilinear value, looked up in the legend's five-stop ramp.
// Its alpha is 0 among cells that have no value.
fn overlay_color(map_pos: vec2f) -> vec4f {
    let point = map_pos / grid.cell - 0.5;
    let cell = vec2i(floor(point));
    let corners =
        vec4f(overlay_cell(cell), overlay_cell(cell + EAST), overlay_cell(cell + SOUTH), overlay_cell(cell + 1));
    let shares = vec4f(1.0 - fract(point), fract(point));
    let weights = select(vec4f(0.0), shares.xzxz * shares.yyww, corners != vec4f(NO_OVERLAY));
    let known = dot(weights, vec4f(1.0));
    let values = vec3f(dot(weights, corners) / max(known, 1e-6), view.overlay_min, view.overlay_max);
    let scaled = select(values, log2(max(values, vec3f(1e-30))), view.overlay_is_logarithmic != 0u);
    let ramp_position = 4.0 * saturate((scaled.x - scaled.y) / (scaled.z - scaled.y));
    let stop = min(u32(ramp_position), 3u);
    let color = mix(view.overlay_ramp[stop].rgb, view.overlay_ramp[stop + 1u].rgb, ramp_position - f32(stop));
    return vec4f(color, smoothstep(0.3, 0.5, known));
}

// Returns how much of a pixel the contour line at each integer `level` covers. `pixel` is the change of `level` across
// the pixel, and the coverage ends `width` pixels from the line. Lines fade out as they crowd together.
fn contour(level: f32, pixel: f32, width: f32) -> f32 {
    return saturate(width - abs(fract(level + 0.5) - 0.5) / pixel) * (1.0 - smoothstep(0.15, 0.4, pixel))
        * f32(pixel > 1e-5);
}

// The opacity of ordinary contours, and of every fifth one.
const MINOR_CONTOUR_OPACITY = 0.55;
const INDEX_CONTOUR_OPACITY = 0.8;

// Applies the overlay and the contours to an sRGB colour. `height_per_pixel` is the change of the ground's `height`
// across the pixel, in metres.
fn annotated(color: vec3f, map_pos: vec2f, normal: vec3f, height: f32, height_per_pixel: f32) -> vec3f {
    var marked = color;
    if view.overlay_min != view.overlay_max {
        // Hillshade from the north-west, as on a map. Level ground keeps the legend's exact colour.
        let hillshade = 1.0 + 0.4 * (dot(normal, vec3f(-0.5, 0.7, -0.5)) - 0.7);
        let overlaid = overlay_color(map_pos);
        // Ground with no value is pale and grey, so that the colours stand out.
        let bare = mix(color, vec3f(0.55 + 0.5 * dot(color, vec3f(0.3, 0.6, 0.1))), 0.8);
        marked = mix(bare, overlaid.rgb, overlaid.a) * hillshade;
    }
    if view.contour_interval > 0.0 {
        // The height (x) and its change across one line width (y), in contour intervals.
        let levels = vec2f(height, max(height_per_pixel * view.line_width, 1e-12)) / view.contour_interval;
        let ink = max(
            MINOR_CONTOUR_OPACITY * contour(levels.x, levels.y, 1.0),
            INDEX_CONTOUR_OPACITY * contour(0.2 * levels.x, 0.2 * levels.y, 1.4),
        );
        // Contours are dark brown, or pale over dark ground.
        marked = mix(
            marked,
            select(vec3f(0.16, 0.09, 0.04), vec3f(0.85, 0.8, 0.7), dot(marked, vec3f(0.3, 0.6, 0.1)) < 0.22),
            ink,
        );
    }
    return marked;
}

// The sRGB colour of the brush's circle.
const BRUSH_COLOR = vec3f(1.0, 0.8, 0.25);

// Draws the brush's circle over an sRGB colour. `footprint` is the pixel's width in metres.
fn with_brush(color: vec3f, map_pos: vec2f, footprint: f32) -> vec3f {
    let off_ring = abs(distance(map_pos, view.brush_centre) - view.brush_radius) / footprint;
    return mix(color, BRUSH_COLOR, select(0.0, 1.0 - smoothstep(0.8, 2.0, off_ring), view.brush_radius > 0.0));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(annotated_out)) {
        return;
    }
    let texel = textureLoad(display, id.xy, 0);
    let ground = ground_pixel_at(vec2i(id.xy));
    var color = linear_to_srgb(texel.rgb);
    if IS_ANNOTATED {
        let mapped = map_point_at(ground.position.xz);
        let normal = normal_from_gradient(sample_slope(mapped.map_pos, ground.footprint).gradient * mapped.flip);
        let height = ground.position.y - max(unpack_wetness(textureLoad(pixel_wetness, id.xy, 0)).depth, 0.0);
        let marked = annotated(color, mapped.map_pos, normal, height, ground.height_per_pixel);
        color = select(color, marked, mapped.outside < 1e-3);
    }
    let marked = srgb_to_linear(with_brush(color, ground.position.xz, ground.footprint / view.footprint_scale));
    textureStore(annotated_out, id.xy, vec4f(select(texel.rgb, mix(texel.rgb, marked, texel.a), texel.a > 0.0), 1.0));
}
