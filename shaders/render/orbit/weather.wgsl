// A planet's layer of cloud: noise that the winds have stretched along the latitudes, and wound into storms.

#import noise/solid
#import planet/globe
#import render/view

const STORMS = 14u;

// A cyclone turns counter-clockwise in the north, and the other way in the south.
fn wound(start: vec3f) -> vec3f {
    var direction = start;
    for (var storm = 0u; storm < STORMS; storm++) {
        let chance = unpack4x8unorm(hash(hash(globe.seed) + storm));
        let side = f32(storm & 1u) * 2.0 - 1.0;
        let north = 0.3 + 0.6 * chance.x;
        let turn = 6.2831853 * (f32(storm) + chance.y) / f32(STORMS);
        let centre = vec3f(sqrt(1.0 - north * north) * vec2f(cos(turn), sin(turn)), side * north).xzy;
        let angle = -side * (2.0 + 3.0 * chance.z) * exp(-distance(direction, centre) * (7.0 + 7.0 * chance.w));
        let along = centre * dot(centre, direction);
        direction = along + (direction - along) * cos(angle) + cross(centre, direction) * sin(angle);
    }
    return direction;
}

// How thick it is, from 0 to about 1.
fn cloud_at(straight: vec3f, footprint: f32) -> f32 {
    let drift = 0.15 * sin(0.01745329 * view.time + vec3f(0.0, 2.0, 4.0));
    let direction = wound(straight);
    let bent = direction + 0.12 * solid_vector(2.6 * direction + drift, globe.seed + 40u) + 0.03 * solid_vector(9.0 * direction, globe.seed + 45u);
    let masses = solid_fractal(bent * vec3f(2.0, 4.6, 2.0) + drift, clamp(octaves_of(9.0, footprint), 1.0, 6.0), 0.64, globe.seed + 43u);
    let puffs = solid_fractal(mix(straight, bent, 0.3) * 70.0, clamp(octaves_of(70.0, footprint), 0.0, 9.0), 0.64, globe.seed + 44u);
    // Air rises at the equator and at 60°, and sinks between.
    let belts = 0.1 * cos(6.0 * asin(clamp(straight.y, -1.0, 1.0)));
    // Some fronts are smooth veils, and others break into heaps.
    let broken = 0.36 + 0.35 * solid_noise(4.0 * bent, globe.seed + 48u);
    let level = masses + broken * puffs + belts + 1.5 * (globe.cloud_cover - 0.45);
    // From near, a thin veil turns out to be clouds and gaps.
    return max(mix(2.6, 1.3, saturate(sqrt(footprint / 0.0015))) * level, 0.0) * saturate(30.0 * globe.cloud_cover);
}
