// Marches one ray through the haze and the clouds, and writes their premultiplied radiance for compositing.

// These uniforms are bound as storage buffers, because Mesa 22 crashes on a kernel's fourth uniform buffer.
#stored grid skylight shadow_transforms daylight
#import render/aerial_perspective
#import render/clouds/radiance
#import render/clouds/rays
#import render/heightfield

// The steps through the haze, at low detail and at full.
const HAZE_STEPS = vec2i(12, 28);
// The longest stretch of haze that a ray crosses, in metres.
const HAZE_REACH = 9000.0;

@group(0) @binding(auto) var cloud_color: texture_storage_2d<rgba16float, write>;

// The Henyey-Greenstein anisotropy of haze and rain.
const HAZE_ANISOTROPY = 0.62;

// Returns the radiance (rgb) and opacity (a) of the haze and rain under the clouds. Direct light reaches them only
// between the clouds' shadows, which makes crepuscular rays. `range` is the metres to the opaque surface, and `jitter`,
// from 0 to 1, offsets the samples within their steps.
fn march_haze(view_dir: vec3f, range: f32, jitter: f32) -> vec4f {
    let vertical = select(-1.0, 1.0, view_dir.y > 0.0) * max(abs(view_dir.y), 1e-5);
    // The haze fills the slab from the sea, or from under the map, up to just inside the clouds. These are the
    // distances to its two faces.
    let planes = (vec2f(view.floor_height, cloud_layer.base + 0.05 * cloud_layer.thickness) - view.eye.y) / vertical;
    let start = max(min(planes.x, planes.y), 0.0);
    let span = clamp(min(max(planes.x, planes.y), range) - start, 0.0, HAZE_REACH);
    // The haze scatters direct light partly evenly and partly forward. These weights, and the skylight's 0.55 below,
    // are chosen for looks.
    let beam = direct_light_at(cloud_layer.base)
        * (0.1 + 0.2 * phase_HenyeyGreenstein(dot(view_dir, daylight.to_light), HAZE_ANISOTROPY));
    var sum = vec4f(0.0);
    let steps = select(HAZE_STEPS.x, HAZE_STEPS.y, IS_DETAILED);
    let stride = span / f32(steps);
    for (var step = 0; step < steps; step++) {
        let position = view.eye + (start + stride * (f32(step) + jitter)) * view_dir;
        let shadows = terrain_shadow_at(position.xz, distance_outside(position.xz));
        let rain = shown_rain_at(position.xz);
        let extinction = (cloud_layer.haze + cloud_layer.rain_extinction * rain) * block_cloud_mask(position);
        let step_opacity = (1.0 - sum.a) * (1.0 - exp(-extinction * stride));
        let lit = cloud_transmittance(position)
            * light_visibility_above(shadows, max(position.y - cell_height(map_point_at(position.xz).map_pos), 0.0));
        // A curtain of rain stands in the shade of its own cloud.
        sum += step_opacity * vec4f((0.55 * skylight.above + beam * lit) * (1.0 - 0.45 * saturate(2.0 * rain)), 1.0);
    }
    return vec4f(sum.rgb / max(sum.a, 1e-9), sum.a);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(cloud_color)) {
        return;
    }
    let pixel = pixel_of_ray(vec2i(id.xy));
    let view_dir = pixel_ray(vec2f(pixel) + 0.5);
    let range = ray_distance_at(pixel);
    // Each 3 × 3 block of rays has nine different jitters, which `render/clouds/composite` averages away. They shift
    // with each sample in time, so that temporal anti-aliasing takes out the banding that is left.
    // The multiple of 3 that is added keeps a tile's margin positive.
    let in_block = (id.xy + vec2u(vec2i(view.tile_first_pixel) / cloud_rays.pixels_per_ray + 3072)) % 3u;
    let jitter = fract((f32((3u * in_block.x + 7u * in_block.y) % 9u) + 0.5) / 9.0 + view.sample_phase);
    let clouds = march_clouds(view.eye, view_dir, range, jitter);
    var shafts = vec4f(0.0);
    if HAS_CLOUD_VOLUME {
        shafts = march_haze(view_dir, range, jitter);
    }
    // Seen from above the cloud base, the haze is behind the clouds, and from below it is in front. `fractions` holds
    // the share of the pixel that the clouds (x) and the haze (y) then take.
    let is_under = view.eye.y < cloud_layer.base;
    let fractions =
        vec2f(clouds.a * select(1.0, 1.0 - shafts.a, is_under), shafts.a * select(1.0 - clouds.a, 1.0, is_under));
    let radiance = min(fractions.x * clouds.rgb + fractions.y * shafts.rgb, vec3f(MAX_RADIANCE));
    textureStore(cloud_color, id.xy, vec4f(radiance, fractions.x + fractions.y));
}
