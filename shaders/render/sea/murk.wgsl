// What the sea does to light, for an eye that is under it.

#import noise/hash
#import render/sky/tables
#import render/view

// For each metre, at a clarity of 1.
const MURK = vec3f(0.42, 0.2, 0.185);
// On the way down. Much less red is lost than really is, as the eye adapts and a photographer corrects.
const DIMMING = vec3f(0.2, 0.085, 0.08);

fn let_down(height: f32) -> vec3f {
    return exp(-DIMMING / view.clarity * max(view.sea - height, 0.0));
}

// What endless water sends along a line of sight. `daylit` is the light on the surface.
fn murk_color(toward: vec3f, daylit: vec3f) -> vec3f {
    let level = mix(vec3f(0.001, 0.022, 0.075), vec3f(0.012, 0.2, 0.3), smoothstep(-0.45, 0.55, toward.y));
    return daylit * let_down(view.eye.y) * level * (1.0 + 0.9 * exp(3.0 * (dot(toward, daylight.light) - 1.0)));
}

// How near a point is to the border between two cells, whose middles circle as the waves do.
fn wave_cells(point: vec2f, seed: u32) -> f32 {
    var nearest = vec2f(9.0);
    for (var index = 0; index < 9; index++) {
        let cell = floor(point) + vec2f(vec2i(index % 3, index / 3) - 1);
        let phases = 6.2831853 * unpack2x16unorm(hash_cell(vec2i(cell), seed)) + 1.3 * view.time;
        let away = distance(point, cell + 0.5 + 0.36 * sin(phases));
        nearest = vec2f(min(nearest.x, away), min(nearest.y, max(nearest.x, away)));
    }
    return nearest.x / nearest.y;
}

// Multiplies the beam: the net of light that the waves focus on what lies under them. Its mean is about 1.
fn caustics(position: vec3f) -> f32 {
    let depth = max(view.sea - position.y, 0.0);
    let entry = (position.xz + 0.7 * depth * daylight.light.xz) / 0.62;
    let bent = entry + 0.22 * sin(2.3 * entry.yx + view.time) + 0.1 * sin(5.1 * entry.yx - 1.4 * view.time);
    let edges = vec2f(wave_cells(bent, 1u), wave_cells(0.63 * bent.yx + 7.0, 2u));
    let net = dot(pow(max(edges, vec2f(1e-3)), vec2f(9.0, 6.0)), vec2f(1.7, 0.8)) + 0.55;
    let pixel = view.pixel_angle * distance(position, view.eye);
    return mix(1.0, net, saturate(depth) * exp(-0.03 * depth) * saturate(1.3 - 12.0 * pixel) * saturate(view.wind.z));
}
