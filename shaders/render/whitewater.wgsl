// What surf and waterfalls add to the water's surface. The patterns' scales and weights are chosen for looks.

#import render/octants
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
    var holes = 0.0;
    if IS_DETAILED {
        fine = pattern(WAVES, drifted + 2.0 * broad.height, 13.0, footprint);
        // The stones of the pattern serve as the round holes in a raft of foam, in two sizes.
        let warped = drifted + 0.5 * fine.height + 0.12 * fine.slope;
        let small = pattern(STONES, warped, 3.1, 0.6 * footprint);
        holes = 0.8 * pattern(STONES, warped, 17.0, 0.6 * footprint).height + 0.55 * small.height
            + 0.25 * saturate(2.0 - footprint);
        fine.slope += 0.5 * small.slope;
    }
    // The swash is too thin to carry much.
    let amount = sea.foam * mix(0.62, 1.0, smoothstep(0.1, 0.7, depth));
    let density = 0.8 * broad.tone + 0.6 * fine.tone - holes + 1.2 * amount + smoothstep(0.62, 1.0, amount) - 0.72;
    let softness = mix(0.1, 0.6, saturate(0.7 * footprint));
    let foam = smoothstep(-softness, softness, density) * saturate(6.0 * amount);
    let gradient = sea.slope - ripples.normal.xz / ripples.normal.y + 0.5 * foam * fine.slope;
    let thickness = saturate(mix(0.5, 0.9, saturate(footprint)) + 0.9 * density);
    return Ripples(normal_from_gradient(gradient), ripples.roughness, max(ripples.foam, foam * thickness));
}

// Returns streaks that run down a face.
fn fall_streaks(across: f32, height: f32, footprint: f32) -> f32 {
    let point = vec2f(across, (height + FALL_SPEED * view.time) / STREAK_STRETCH);
    let ropes = pattern_along(GRAIN, point, vec2f(1.0, 0.0), 41.0, 0.4 * footprint);
    return ropes.height + 0.6 * ropes.tone + pattern_along(GRAIN, point, vec2f(1.0, 0.0), 5.3, 0.4 * footprint).tone;
}

// Turns water that runs down a steep face into white, falling streaks.
fn with_falls(ripples: Ripples, position: vec3f, flow: SurfaceFlow, footprint: f32) -> Ripples {
    let falling = smoothstep(FALL_SLOPES.x, FALL_SLOPES.y, length(flow.gradient))
        * smoothstep(0.4, 1.6, length(flow.velocity));
    let octants = octants_at(position.xz, flow.velocity);
    let streaks = mix(
        fall_streaks(octants.across.x, position.y, footprint),
        fall_streaks(octants.across.y, position.y, footprint),
        smoothstep(0.35, 0.65, octants.between),
    );
    return Ripples(ripples.normal, ripples.roughness, mix(ripples.foam, saturate(0.68 + 1.1 * streaks), falling));
}
