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
    let bent = direction + 0.1 * solid_vector(3.0 * direction + drift, globe.seed + 40u);
    let masses = solid_fractal(bent * vec3f(2.2, 4.0, 2.2) + drift, 4.0, 0.62, globe.seed + 43u);
    let puffs = solid_fractal(mix(straight, bent, 0.35) * 34.0, clamp(octaves_of(34.0, footprint), 0.0, 9.0), 0.7, globe.seed + 44u);
    // Air rises at the equator and at 60°, and sinks between.
    let belts = 0.1 * cos(6.0 * asin(clamp(straight.y, -1.0, 1.0)));
    let level = masses + 0.36 * puffs + belts + 1.3 * (globe.cloud_cover - 0.5);
    return max(1.7 * level, 0.0) * saturate(30.0 * globe.cloud_cover);
}
