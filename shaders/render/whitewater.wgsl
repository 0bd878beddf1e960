// What surf and waterfalls add to the water's surface. The patterns' scales and weights are chosen for looks.

#import render/water
#import render/waves

// The slopes over which a stream becomes a fall.
const FALL_SLOPES = vec2f(0.4, 0.9);
// The speed at which a fall's streaks are drawn to drop, in m/s, and how many times as long as wide they are.
const FALL_SPEED = 7.0;
const STREAK_STRETCH = 9.0;

// Tilts the ripples with the sea's waves, and adds their foam.
fn with_waves(ripples: Ripples, world_pos: vec2f, mapped: MapPoint, depth: f32, footprint: f32) -> Ripples {
    let sea = sea_surface_at(world_pos, mapped, depth, footprint);
    // Foam rides the waves, and opens into lace as it thins.
    let drifted = world_pos + 0.8 * sea.height * view.wind_direction;
    let broad = pattern(WAVES, drifted, 83.0, footprint);
    var fine = broad;
    if IS_DETAILED {
        fine = pattern(WAVES, drifted + 2.0 * broad.height, 13.0, footprint);
        fine.tone += 0.55 * pattern(WAVES, drifted + 0.3 * fine.height, 1.9, footprint).tone;
    }
    let lace = 0.7 * broad.tone + 0.8 * fine.tone;
    let softness = mix(0.14, 0.6, saturate(0.7 * footprint));
    let foam = smoothstep(-softness, softness, lace + 1.15 * sea.foam - 0.75) * saturate(6.0 * sea.foam);
    let gradient = sea.slope - ripples.normal.xz / ripples.normal.y + 0.5 * foam * fine.slope;
    let thickness = saturate(0.85 + 0.6 * lace);
    return Ripples(normal_from_gradient(gradient), ripples.roughness, max(ripples.foam, foam * thickness));
}

// Returns streaks that run down a face, for water that flows toward one of eight compass directions.
fn fall_streaks(position: vec3f, octant: f32, footprint: f32) -> f32 {
    let angle = 0.7853982 * octant;
    let across = dot(position.xz, vec2f(-sin(angle), cos(angle)));
    let point = vec2f(across, (position.y + FALL_SPEED * view.time) / STREAK_STRETCH);
    let ropes = pattern_along(GRAIN, point, vec2f(1.0, 0.0), 41.0, 0.4 * footprint);
    return ropes.height + 0.6 * ropes.tone + pattern_along(GRAIN, point, vec2f(1.0, 0.0), 5.3, 0.4 * footprint).tone;
}

// Turns water that runs down a steep face into white, falling streaks.
fn with_falls(ripples: Ripples, position: vec3f, flow: SurfaceFlow, footprint: f32) -> Ripples {
    let falling = smoothstep(FALL_SLOPES.x, FALL_SLOPES.y, length(flow.gradient))
        * smoothstep(0.4, 1.6, length(flow.velocity));
    // A direction that changed from pixel to pixel would scramble the pattern, so the two nearest fixed ones blend.
    let octant = atan2(flow.velocity.y, flow.velocity.x + 1e-6) / 0.7853982;
    let streaks = mix(
        fall_streaks(position, floor(octant), footprint),
        fall_streaks(position, floor(octant) + 1.0, footprint),
        smoothstep(0.35, 0.65, fract(octant)),
    );
    return Ripples(ripples.normal, ripples.roughness, mix(ripples.foam, saturate(0.68 + 1.1 * streaks), falling));
}
