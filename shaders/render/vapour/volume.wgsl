// Looking up the clouds between their ticks, and the shadow that they cast.

#import gpu/samplers
#import render/sky/daylight

struct Cloudscape {
    // Of the last four ticks. They are a cubic B-spline, so nothing jumps when a tick comes.
    weights: vec4f,
    // The square's north-west corner, and how far the wind has carried its base since the tick.
    corner: vec2f,
    blown: vec2f,
    // How many times as far that is at the base and at the top.
    paces: vec2f,
    // The way that the wind blows.
    along: vec2f,
    // How far the detail has moved, in its tiles.
    rolled: vec3f,
    width: f32,
    base: f32,
    thickness: f32,
    // For each metre of the thickest cloud, and of the haze under it.
    extinction: f32,
    haze: f32,
    // The metres in a tile of detail, and how far the wind draws it out.
    tile: f32,
    stretch: f32,
    // The extinction of their full rain.
    curtain: f32,
    // Multiplies the length of each step of a ray.
    haste: f32,
    // How far those beyond the map are left out.
    @size(16) trim: f32,
}

// The optical depth that fills a byte of `cloud_depths`, which holds its root.
const DEEPEST = 64.0;

@group(0) @binding(auto) var<uniform> cloudscape: Cloudscape;
@group(0) @binding(auto) var vapour: texture_3d<f32>;
@group(0) @binding(auto) var cloud_depths: texture_3d<f32>;

// From 0 at the base to 1 at the top.
fn cloud_level(height: f32) -> f32 {
    return (height - cloudscape.base) / cloudscape.thickness;
}

fn cloud_sample(volume: texture_3d<f32>, position: vec3f) -> f32 {
    let margin = 0.5 / f32(textureDimensions(volume).z);
    let level = clamp(cloud_level(position.y), margin, 1.0 - margin);
    let metres = position.xz - cloudscape.corner - cloudscape.blown * mix(cloudscape.paces.x, cloudscape.paces.y, level);
    return dot(textureSampleLevel(volume, tiling, vec3f(metres / cloudscape.width, level), 0.0), cloudscape.weights);
}

// Toward the sun or the moon, from a point among the clouds.
fn cloud_depth_at(position: vec3f) -> f32 {
    let root = cloud_sample(cloud_depths, position);
    return DEEPEST * root * root;
}

// The share of the beam that gets past the clouds.
fn unclouded(position: vec3f) -> f32 {
    let climb = max(cloudscape.base - position.y, 0.0) / max(daylight.light.y, 0.06);
    return mix(0.1, 1.0, exp(-0.5 * cloud_depth_at(position + climb * daylight.light) * f32(cloud_level(position.y) < 1.0)));
}
