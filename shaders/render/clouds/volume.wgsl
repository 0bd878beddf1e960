// Samples the cloud volume, and the shadow that it casts. A tick is one step of the cloud simulation, and pictures are
// interpolated between ticks.

#import gpu/samplers
#import render/sky/daylight

// False for a sky that is clear, or has only a veil of cirrus.
override HAS_CLOUD_VOLUME: bool = true;

// The placement and optics of the cloud layer. Lengths are in metres.
struct CloudLayer {
    // The weights of the last four ticks. They form a cubic B-spline, so that nothing jumps at a tick.
    weights: vec4f,
    // The north-west corner of the cloud domain, and how far the wind has carried it since the last tick.
    corner: vec2f,
    wind_offset: vec2f,
    // The factors on `wind_offset` at the layer's base and at its top.
    wind_shear: vec2f,
    // The unit vector along which the wind blows.
    wind_direction: vec2f,
    // How far the detail noise has scrolled, in tiles.
    noise_offset: vec3f,
    // The side of the square cloud domain, the height of the layer's base, and the layer's thickness.
    width: f32,
    base: f32,
    thickness: f32,
    // The extinction per metre of the densest cloud, and of the haze under it.
    extinction: f32,
    haze: f32,
    // The size of a tile of detail noise, and the factor by which the wind stretches it.
    noise_size: f32,
    stretch: f32,
    // The extinction per metre of the clouds' heaviest rain.
    rain_extinction: f32,
    // Multiplies the length of each ray-march step.
    step_scale: f32,
    // The fraction of the sky under the veil of cirrus, and the metres that the wind has carried it.
    cirrus: f32,
    cirrus_drift: f32,
    // How far the clouds beyond the map are faded out, from 0 to 1.
    outside_fade: f32,
}

// The optical depth that fills a byte of `cloud_optical_depths`, which stores its square root.
const MAX_OPTICAL_DEPTH = 64.0;

@group(0) @binding(auto) var<uniform> cloud_layer: CloudLayer;
@group(0) @binding(auto) var vapour: texture_3d<f32>;
@group(0) @binding(auto) var cloud_optical_depths: texture_3d<f32>;

// Returns a height's position in the cloud layer: 0 at the base, and 1 at the top.
fn cloud_height_fraction(height: f32) -> f32 {
    return (height - cloud_layer.base) / cloud_layer.thickness;
}

// Samples a volume whose channels are the last four ticks, interpolated in time and advected by the wind.
fn cloud_sample(volume: texture_3d<f32>, position: vec3f) -> f32 {
    let margin = 0.5 / f32(textureDimensions(volume).z);
    let level = clamp(cloud_height_fraction(position.y), margin, 1.0 - margin);
    let map_pos = position.xz - cloud_layer.corner
        - cloud_layer.wind_offset * mix(cloud_layer.wind_shear.x, cloud_layer.wind_shear.y, level);
    return dot(textureSampleLevel(volume, tiling, vec3f(map_pos / cloud_layer.width, level), 0.0), cloud_layer.weights);
}

// Returns the optical depth toward the sun or the moon, from a point in the cloud layer.
fn cloud_optical_depth_at(position: vec3f) -> f32 {
    let root = cloud_sample(cloud_optical_depths, position);
    return MAX_OPTICAL_DEPTH * root * root;
}

// Even the thickest cloud lets this fraction of direct light through.
const MIN_CLOUD_TRANSMITTANCE = 0.17;

// Returns the fraction of direct light that passes the clouds to reach a point.
fn cloud_transmittance(position: vec3f) -> f32 {
    if !HAS_CLOUD_VOLUME {
        return 1.0;
    }
    // A point under the clouds takes the shadow from where its ray to the light enters the layer. The floor of 0.06
    // bounds that distance when the light is low.
    let distance_to_base = max(cloud_layer.base - position.y, 0.0) / max(daylight.to_light.y, 0.06);
    // The optical depth is halved, which lightens the shadows. A point above the layer is not shadowed.
    return mix(
        MIN_CLOUD_TRANSMITTANCE,
        1.0,
        exp(
            -0.5 * cloud_optical_depth_at(position + distance_to_base * daylight.to_light)
                * f32(cloud_height_fraction(position.y) < 1.0),
        ),
    );
}
