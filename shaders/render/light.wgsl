// The share of the sun (x) and of the sky (y) that each point sees, by walking over the relief.

#import render/daylight
#import render/relief

const SUN_STEPS = 40;
const SKY_DIRECTIONS = 8;
// The width of a shadow's edge, as a slope.
const PENUMBRA = 0.1;

@group(0) @binding(auto) var light: texture_storage_2d<rgba8unorm, write>;

// The slope up to the surface at `run` metres along `direction`.
fn elevation(start: vec3f, direction: vec2f, run: f32) -> f32 {
    let point = start.xz + direction * run;
    let is_on_map = all(point >= vec2f(0.0)) && all(point <= map_extent());
    return select(-1.0, (surface_height(point) - start.y) / run, is_on_map);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(light);
    if any(id.xy >= size) {
        return;
    }
    let point = (vec2f(id.xy) + 0.5) / vec2f(size) * map_extent();
    let start = vec3f(point.x, surface_height(point), point.y);
    let cell = max(grid.cell.x, grid.cell.y);

    // Steps lengthen evenly, from a cell and a half to most of the map.
    let level = max(length(daylight.sun.xz), 1e-4);
    let growth = pow(max(0.4 * length(map_extent()) / cell, 2.0), 1.0 / f32(SUN_STEPS));
    var run = 1.5 * cell;
    var horizon = -1.0;
    for (var step = 0; step < SUN_STEPS; step++) {
        horizon = max(horizon, elevation(start, daylight.sun.xz / level, run));
        run *= growth;
    }
    let sun = smoothstep(-0.5 * PENUMBRA, 0.5 * PENUMBRA, daylight.sun.y / level - horizon);

    var sky = 0.0;
    for (var turn = 0; turn < SKY_DIRECTIONS; turn++) {
        let angle = 6.2831853 * (f32(turn) + 0.5) / f32(SKY_DIRECTIONS);
        let direction = vec2f(cos(angle), sin(angle));
        let rise = max(max(elevation(start, direction, 2.0 * cell), elevation(start, direction, 10.0 * cell)), 0.0);
        sky += 1.0 - rise * inverseSqrt(1.0 + rise * rise);
    }
    textureStore(light, id.xy, vec4f(sun, sky / f32(SKY_DIRECTIONS), 0.0, 0.0));
}
