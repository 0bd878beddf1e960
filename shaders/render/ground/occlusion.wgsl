// Screen-space ambient occlusion and contact shadows, for what is too small for the maps of sky visibility and shadow:
// stems, tufts of grass and displaced rock. Both are noisy, and rely on several samples for each pixel.

#import render/scene_depth

const OCCLUSION_PAIRS = 4;
// Occluders count within this many metres, or within the screen's reach if that is less.
const MAX_OCCLUSION_RADIUS = 6.0;
// A crease that is shallower than this, as a sum of two sines, may be only an edge of the mesh.
const OCCLUSION_BIAS = 0.12;
const OCCLUSION_STRENGTH = 1.1;

// Returns the fraction of the ambient light that nearby surfaces let through. It takes samples in opposite pairs, and
// sums the sines of their elevations toward the eye. On any plane those cancel, so no normal is needed.
fn ambient_visibility(pixel: vec2i, noise: f32) -> f32 {
    let centre = eye_offset_at(pixel);
    let to_eye = -normalize(centre);
    let pixel_width = dot(centre, view.forward) * view.pixel_angle;
    let radius = min(screen_reach(), MAX_OCCLUSION_RADIUS / pixel_width);
    var occlusion = 0.0;
    for (var pair = 0; pair < OCCLUSION_PAIRS; pair++) {
        // The pairs lie on a spiral that turns by the golden angle, and are denser near its centre.
        let along = (f32(pair) + fract(7.0 * noise)) / f32(OCCLUSION_PAIRS);
        let angle = 6.2831853 * noise + 2.4 * f32(pair);
        let offset = vec2i(round(max(radius * along * along, 1.0) * vec2f(cos(angle), sin(angle))));
        let first = eye_offset_at(pixel + offset) - centre;
        let second = eye_offset_at(pixel - offset) - centre;
        let distances = vec2f(length(first), length(second)) + 1e-9;
        let sines = vec2f(dot(first, to_eye), dot(second, to_eye)) / distances;
        // Something far in front only hides the sample, and shades nothing.
        let nearness = saturate(2.0 - select(distances.y, distances.x, sines.x > sines.y) / (radius * pixel_width));
        let is_on_screen = all(abs(offset) <= min(pixel, vec2i(textureDimensions(depths)) - 1 - pixel));
        occlusion += f32(is_on_screen) * nearness * saturate(sines.x + sines.y - OCCLUSION_BIAS);
    }
    return saturate(1.0 - OCCLUSION_STRENGTH * occlusion / f32(OCCLUSION_PAIRS));
}

const CONTACT_STEPS = 8;
// A contact shadow is at most this many metres long.
const MAX_CONTACT_LENGTH = 4.0;
// A surface is taken to be as thick as this fraction of the ray's length.
const CONTACT_THICKNESS = 0.5;

// Returns the fraction of direct light that passes what is on the screen close to a pixel. `to_light` is a unit vector.
// The ray starts `lift` metres off the surface.
fn contact_visibility(pixel: vec2i, to_light: vec3f, lift: vec3f, noise: f32) -> f32 {
    let centre = eye_offset_at(pixel);
    let pixel_width = dot(centre, view.forward) * view.pixel_angle;
    let reach = min(0.7 * screen_reach() * pixel_width, MAX_CONTACT_LENGTH);
    // The ray starts a little over the ground, so that it does not hit the pixels that it leaves.
    let start = view.to_clip * vec4f(centre + lift + vec3f(0.0, 1.5 * pixel_width, 0.0), 1.0);
    let ray = view.to_clip * vec4f(reach * to_light, 0.0);
    var shadow = 0.0;
    for (var step = 0; step < CONTACT_STEPS; step++) {
        let along = (f32(step) + noise) / f32(CONTACT_STEPS);
        let clip = start + along * ray;
        let behind = clip.w - view_depth_at(vec2i(clip_to_pixel(clip)));
        let is_hit = behind > 2.0 * pixel_width && behind < CONTACT_THICKNESS * reach;
        // The shadow fades toward the ray's end, which would otherwise show as an edge.
        shadow = max(shadow, f32(is_hit) * (1.0 - along * along));
    }
    return 1.0 - shadow;
}
