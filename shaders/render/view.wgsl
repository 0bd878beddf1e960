// The camera, and what to draw. Positions are metres: x east of the map's west edge, y up, z south of its north edge.

// Off leaves out the finest textures, and the land's reflection.
override IS_DETAILED: bool = true;
override HAS_WATER: bool = true;
// What lies around the map. With neither, it is a cut block.
override HAS_HORIZON: bool = false;
override HAS_SEA: bool = false;
override HAS_PLANTS: bool = false;
override HAS_FIRE: bool = false;
// The eye is under the sea, and no water is drawn on the ground.
override IS_SUBMERGED: bool = false;
// It is over the water, and there are plants under that.
override HAS_SUNKEN: bool = false;
// An overlay or contours.
override IS_ANNOTATED: bool = false;

struct View {
    // For positions measured from the eye.
    to_clip: mat4x4f,
    // The centre and half the size of what is drawn, in a whole picture that runs from -1 to 1.
    tile: vec4f,
    eye: vec3f,
    pixel_angle: f32,
    forward: vec3f,
    // Stands for the vertical part of every distance that chooses a level of detail.
    lift: f32,
    right: vec3f,
    // The height of the underside of the block of land, or of the sea around it.
    floor: f32,
    up: vec3f,
    time: f32,
    // The brush: x, z and radius.
    ring: vec3f,
    strata_thickness: f32,
    // The way that the wind blows, and its speed.
    wind: vec3f,
    // Kilometres of air for each metre.
    air_scale: f32,
    // The lowest and highest ground.
    heights: vec2f,
    // Its extinction for each metre on a valley floor, and the height over which that falls by e.
    fog: vec2f,
    // The values at the ends of the overlay's ramp, which are equal if there is none.
    overlay_range: vec2f,
    // 0 for none.
    contour_interval: f32,
    // The angle of a pixel of the finished picture, which may be several drawn ones.
    fine_angle: f32,
    ramp: array<vec4f, 5>,
    // The most sediment for each metre of water.
    full_load: f32,
    // In pixels.
    line_width: f32,
    // The first pixel of what is drawn, in the whole picture.
    corner: vec2f,
    // The sea's level.
    sea: f32,
    // Divides all that water absorbs.
    clarity: f32,
}

@group(0) @binding(auto) var<uniform> view: View;

fn project(position: vec3f) -> vec4f {
    return view.to_clip * vec4f(position - view.eye, 1.0);
}

// A whole level halves the cost of a sample.
fn texture_level(level: f32) -> f32 {
    return select(floor(level + 0.5), level, IS_DETAILED);
}

// From 0 to 1, as water gets too deep for the shape of its bed to show.
fn hides_bed(depth: f32) -> f32 {
    return smoothstep(0.2, 1.5, depth);
}
