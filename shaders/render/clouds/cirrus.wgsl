// A thin veil of cirrus over the volumetric clouds. It is a flat layer of noise that is drawn out along the wind and
// bent into hooks. The scales and weights are chosen for looks.

#import render/clouds/volume
#import render/lighting
#import render/patterns

// The metres from the top of the cloud layer up to the veil.
const CIRRUS_HEIGHT = 5000.0;
// The distances in metres over which it fades into the haze.
const CIRRUS_RANGE = vec2f(35e3, 130e3);

// Returns the veil's optical depth at a point, for a pixel that is `footprint` metres wide there.
fn cirrus_depth(world_pos: vec2f, footprint: f32) -> f32 {
    let wind = cloud_layer.wind_direction;
    let point = world_pos * mat2x2f(wind, vec2f(-wind.y, wind.x)) - vec2f(cloud_layer.cirrus_drift, 0.0);
    let patches = pattern(GRAIN, point * vec2f(0.55, 1.0), 90e3, 900.0);
    let bent = point + vec2f(0.25 * point.y, 0.0) + 1300.0 * height_and_tone(pattern(GRAIN, point, 110e3, 1700.0));
    let bands = pattern(GRAIN, bent * vec2f(0.22, 1.0), 37e3, max(footprint, 150.0));
    let fibres = pattern(GRAIN, bent * vec2f(0.09, 1.0) + 250.0 * bands.height, 11e3, max(footprint, 25.0));
    let density = patches.height + 0.5 * bands.height + 0.4 * fibres.tone + 1.1 * (cloud_layer.cirrus - 0.47);
    return 0.6 * max(density, 0.0) * saturate(3.0 * density) * saturate(10.0 * cloud_layer.cirrus);
}

// Returns the veil's radiance (rgb) and opacity (a) along a ray that ends after `range` metres. `phase` is the value of
// its phase function toward the eye.
fn cirrus_along(eye: vec3f, view_dir: vec3f, range: f32, phase: f32) -> vec4f {
    let height = cloud_layer.base + cloud_layer.thickness + CIRRUS_HEIGHT;
    let reach = (height - eye.y) / max(view_dir.y, 1e-3);
    if reach <= 0.0 || reach > min(range, CIRRUS_RANGE.y) {
        return vec4f(0.0);
    }
    let depth = cirrus_depth(eye.xz + reach * view_dir.xz, 1e-3 * reach / sqrt(view_dir.y + 0.01));
    let radiance = 0.8 * skylight.above + phase * direct_light_at(height);
    return vec4f(radiance, (1.0 - exp(-depth)) * (1.0 - smoothstep(CIRRUS_RANGE.x, CIRRUS_RANGE.y, reach)));
}
