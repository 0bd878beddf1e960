// Ray-marches the light shafts that waves focus in the water, and adds them over the picture.

#import noise/interleaved_gradient
#import noise/value
#import render/aerial_perspective
#import render/fullscreen
#import render/scene_depth

// How fast the shafts fade with depth.
const SHAFT_FADE_PER_METRE = 0.17;

@fragment
fn fragment(in: FullscreenVertex) -> @location(0) vec4f {
    let view_dir = normalize(in.direction);
    // The ray ends at an opaque surface, at the sea's surface, or after 7 m times the water's clarity.
    let reach = min(
        min(ray_distance_at(vec2i(in.clip.xy)), 7.0 * view.water_clarity),
        (view.sea_level - view.eye.y) / max(view_dir.y, 1e-4),
    );
    let steps = select(6, 20, IS_DETAILED);
    let offset = interleaved_gradient_noise(in.clip.xy + view.dither_offset);
    var sum = 0.0;
    for (var step = 0; step < steps; step++) {
        let range = reach * (f32(step) + offset) / f32(steps);
        let position = view.eye + range * view_dir;
        let depth = view.sea_level - position.y;
        // `entry` is where the light that reaches this point crossed the surface. Refraction scales the light's
        // horizontal part by 1 / 1.33, so it moves roughly 0.7 × `to_light.xz` sideways for each metre of depth.
        let entry = position.xz + 0.7 * depth * daylight.to_light.xz;
        // The peaks of a drifting noise, about a metre wide, stand for the waves that focus light.
        let focus = smoothstep(0.25, 0.9, value_noise(0.9 * entry + 0.25 * view.time, 5u).x);
        sum += focus * exp(-SHAFT_FADE_PER_METRE * depth - WATER_EXTINCTION.g / view.water_clarity * range);
    }
    // Shafts are brightest toward the light, and vanish in a calm. Their lobe, tint and strength are chosen for looks.
    let forward = 0.35 + 1.6 * exp(2.5 * (dot(view_dir, daylight.to_light) - 1.0));
    let light = 0.4 * direct_light_at(view.sea_level) * vec3f(0.04, 0.65, 0.9) * saturate(view.wind_speed);
    // The alpha of 0 makes premultiplied blending additive.
    return vec4f(light * forward * sum * reach / f32(steps) * 0.42 / view.water_clarity, 0.0);
}
