// What is drawn over the land: an overlay, contour lines and the brush.

#import render/maps
#import render/view

@group(0) @binding(auto) var overlay: texture_2d<f32>;

fn overlay_cell(cell: vec2i) -> f32 {
    return textureLoad(overlay, clamp(cell, vec2i(0), vec2i(textureDimensions(overlay)) - 1), 0).x;
}

// In sRGB.
fn overlay_color(metres: vec2f) -> vec3f {
    let point = metres / grid.cell - 0.5;
    let cell = vec2i(floor(point));
    let sides = mix(vec2f(overlay_cell(cell), overlay_cell(cell + EAST)), vec2f(overlay_cell(cell + SOUTH), overlay_cell(cell + 1)), fract(point.y));
    let place = 4.0 * saturate((mix(sides.x, sides.y, fract(point.x)) - view.overlay_range.x) / (view.overlay_range.y - view.overlay_range.x));
    let stop = min(u32(place), 3u);
    return mix(view.ramp[stop].rgb, view.ramp[stop + 1u].rgb, place - f32(stop));
}

// How much of the pixel a line at each whole `level` covers. Lines fade as they crowd.
fn contour(level: f32, pixel: f32, width: f32) -> f32 {
    return saturate(width - abs(fract(level + 0.5) - 0.5) / pixel) * (1.0 - smoothstep(0.15, 0.4, pixel)) * f32(pixel > 1e-5);
}

// `climb` is the change of the ground's `height` across the pixel.
fn annotated(color: vec3f, metres: vec2f, normal: vec3f, height: f32, climb: f32) -> vec3f {
    var marked = color;
    if view.overlay_range.x != view.overlay_range.y {
        // Lit from the north-west, as on a map. Level ground has the legend's own colour.
        marked = overlay_color(metres) * (1.0 + 0.4 * (dot(normal, vec3f(-0.5, 0.7, -0.5)) - 0.7));
    }
    if view.contour_interval > 0.0 {
        let levels = vec2f(height, max(climb * view.line_width, 1e-12)) / view.contour_interval;
        let ink = max(0.55 * contour(levels.x, levels.y, 1.0), 0.8 * contour(0.2 * levels.x, 0.2 * levels.y, 1.4));
        marked = mix(marked, select(vec3f(0.16, 0.09, 0.04), vec3f(0.85, 0.8, 0.7), dot(marked, vec3f(0.3, 0.6, 0.1)) < 0.22), ink);
    }
    return marked;
}

fn with_brush(color: vec3f, metres: vec2f, footprint: f32) -> vec3f {
    let off_ring = abs(distance(metres, view.ring.xy) - view.ring.z) / footprint;
    return mix(color, vec3f(1.0, 0.8, 0.25), select(0.0, 1.0 - smoothstep(0.8, 2.0, off_ring), view.ring.z > 0.0));
}
