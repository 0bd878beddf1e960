// Ray-marches the radiance of volumetric clouds:
//
//     L = ∫ T(s)·σ·ρ(s)·[L_ambient + E·Σ p_i(θ)·exp(−a_i·τ)] ds,    T(s) = exp(−∫ σ·ρ ds)
//
// where ρ is the density from 0 to 1, σ the extinction per metre, E the direct light and τ the optical depth toward it.
// Three octaves i of Henyey-Greenstein phase p_i and attenuation a_i approximate multiple scattering (Wrenninge et al.
// 2013). The density is the simulated vapour, warped and eroded by noise. A ray ends after `MAX_CLOUD_STEPS` steps, or
// when T falls under 0.01.

#import fields/rain
#import render/clouds/cirrus

// The distance in metres at which clouds have faded out. A wide cloud domain or a high eye extends it.
const CLOUD_RANGE = 42000.0;
const MAX_CLOUD_STEPS = 400;
// Vapour under this threshold is never cloud, and the detail noise erodes up to `EROSION` more.
const VAPOUR_THRESHOLD = 0.04;
const EROSION = 0.62;

@group(0) @binding(auto) var detail_noise: texture_3d<f32>;

// The phase function of Henyey and Greenstein (1941), scaled so that isotropic scattering is 1.
fn phase_HenyeyGreenstein(cosine: f32, g: f32) -> f32 {
    let denominator = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (denominator * sqrt(denominator));
}

// Returns a factor on cloud density. When the map is drawn as a cut block and seen from above, it fades out the clouds
// beyond the map's edge, which would hide the block.
fn block_cloud_mask(position: vec3f) -> f32 {
    let beyond = length(max(abs(position.xz - 0.5 * map_extent()) - 0.5 * map_extent(), vec2f(0.0)));
    return 1.0 - cloud_layer.outside_fade * smoothstep(0.0, 0.6 * cloud_layer.noise_size, beyond);
}

// Returns the cloud's density, from 0 to 1, for a ray step of `stride` metres. The weights and thresholds that shape it
// are chosen for looks.
fn density_at(position: vec3f, stride: f32) -> f32 {
    // The noise is stretched along the wind, which draws cirrus out into streaks.
    let downwind =
        dot(position.xz, cloud_layer.wind_direction) * (1.0 - 1.0 / cloud_layer.stretch) * cloud_layer.wind_direction;
    let uvw = (position - vec3f(downwind.x, 0.0, downwind.y)) / cloud_layer.noise_size - cloud_layer.noise_offset;
    // The noise's rgb warps the position, and its alpha is Worley noise that erodes the vapour.
    let broad = textureSampleLevel(detail_noise, tiling, uvw, 0.0);
    // A second sample, four times as fine, would alias at long steps, so it fades to a constant as they lengthen.
    let fine = mix(
        textureSampleLevel(detail_noise, tiling, 4.0 * uvw.zxy + 0.3 * broad.xyz, 0.0).a,
        0.45,
        smoothstep(0.05, 0.25, stride / cloud_layer.noise_size),
    );
    let level = cloud_height_fraction(position.y);
    let warped = position + (broad.xyz - 0.5) * vec3f(0.22, 0.1, 0.22) * cloud_layer.noise_size;
    // The vapour fades out toward the layer's base and top, so that neither cuts a cloud off flat.
    let vapour_density = cloud_sample(vapour, warped) * block_cloud_mask(position) * smoothstep(0.0, 0.09, level)
        * (1.0 - smoothstep(0.88, 1.0, level));
    // The ramp from clear air to full density is wide at the base, which is soft, and narrow above the lowest quarter
    // of the layer, which is crisp. It is wider still in stretched clouds.
    let eroded = vapour_density - VAPOUR_THRESHOLD - EROSION * (0.62 * broad.a + 0.38 * fine);
    return smoothstep(0.0, mix(0.3, 0.07, saturate(4.0 * level)) * cloud_layer.stretch, eroded);
}

// Returns a factor on ambient light that mottles an overcast with broad noise, so that it is not a flat grey. It is 1
// when there is no overcast. The weights are chosen for looks.
fn overcast_variation(position: vec3f) -> f32 {
    let broad =
        textureSampleLevel(
            detail_noise,
            tiling,
            0.25 * position / cloud_layer.noise_size - cloud_layer.noise_offset,
            0.0,
        );
    return exp(daylight.overcast * (2.2 * broad.x + 1.3 * broad.a - 1.45));
}

// The rain that the picture shows from the cloud over a point, as a fraction of the heaviest. Noise erodes the fringes
// of the simulated clouds, so the light rain there is left out. None falls beyond the simulated square.
fn shown_rain_at(world_pos: vec2f) -> f32 {
    let rain = cloud_cover_at(world_pos - cloud_layer.wind_offset, cloud_layer.width).rain;
    let inset = 0.5 * cloud_layer.width - abs(world_pos - 0.5 * map_extent());
    return rain * smoothstep(0.2, 0.6, rain) * saturate(min(inset.x, inset.y) / cloud_layer.noise_size);
}

// Returns the factor on the light in a cloud. One that rains is dark, most of all at its base.
fn rain_cloud_shade(position: vec3f, level: f32) -> f32 {
    let raining = saturate(3.0 * shown_rain_at(position.xz)) * saturate(2e4 * cloud_layer.rain_extinction);
    return 1.0 - 0.5 * raining * (1.0 - smoothstep(0.1, 0.65, level)) * (1.0 - 0.6 * daylight.overcast);
}

// The factor on optical depth in each octave of multiple scattering.
const OCTAVE_ATTENUATION = vec3f(1.0, 0.45, 0.16);
// The anisotropy of single scattering, and the cap on its forward peak.
const CLOUD_ANISOTROPY = 0.8;
const MAX_FORWARD_PEAK = 25.0;

// Returns the clouds' radiance (rgb, not premultiplied) and opacity (a) along a ray, out to `range` metres. `jitter`,
// from 0 to 1, offsets the first step. The factors on step lengths trade speed for quality, and those on light are
// chosen for looks.
fn march_clouds(eye: vec3f, view_dir: vec3f, range: f32, jitter: f32) -> vec4f {
    let cosine = dot(view_dir, daylight.to_light);
    let veil = cirrus_along(eye, view_dir, range, 0.33 + 0.12 * phase_HenyeyGreenstein(cosine, 0.6));
    if !HAS_CLOUD_VOLUME {
        return veil;
    }
    let vertical = select(-1.0, 1.0, view_dir.y > 0.0) * max(abs(view_dir.y), 1e-5);
    // The distances at which the ray crosses the base and the top of the cloud layer.
    let planes = (cloud_layer.base + vec2f(0.0, cloud_layer.thickness) - eye.y) / vertical;
    let start = max(min(planes.x, planes.y), 0.0);
    let farthest = CLOUD_RANGE * max(cloud_layer.width / 16000.0, 1.0) + 3.0 * abs(cloud_layer.base - eye.y);
    let end = min(min(max(planes.x, planes.y), range), farthest);
    // Steps are measured in this length: the width of a cell of vapour, or less if a steep ray would cross more than a
    // quarter of the layer in that distance.
    let cell = min(cloud_layer.width / f32(textureDimensions(vapour).x), 0.25 * cloud_layer.thickness / abs(vertical));
    // Light that has scattered more often goes deeper and is more isotropic (Wrenninge et al. 2013).
    let phases = vec3f(
        0.2 * min(phase_HenyeyGreenstein(cosine, CLOUD_ANISOTROPY), MAX_FORWARD_PEAK),
        0.3 * phase_HenyeyGreenstein(cosine, 0.25),
        0.36 * phase_HenyeyGreenstein(cosine, -0.12),
    );
    // The direct light at the layer's base and at its top, and the light that the ground reflects onto the base.
    let beams = mat2x3f(direct_light_at(cloud_layer.base), direct_light_at(cloud_layer.base + cloud_layer.thickness));
    let from_ground = 0.07 * beams[0] * max(daylight.to_light.y, 0.0) + 0.4 * skylight.above;

    var light = vec3f(0.0);
    var transmittance = 1.0;
    var mean_range = 0.0;
    var travelled = start + jitter * cloud_layer.step_scale * max(0.6 * cell, 0.008 * start);
    for (var step = 0; step < MAX_CLOUD_STEPS && travelled < end && transmittance > 0.01; step++) {
        let position = eye + travelled * view_dir;
        // Steps are long in clear air, and short near vapour.
        let is_near = cloud_sample(vapour, position) * block_cloud_mask(position) > 0.02;
        let stride = cloud_layer.step_scale
            * select(
                max(0.6 * cell, 0.012 * travelled),
                clamp(0.004 * travelled, 0.08 * cell, 0.3 * cell) + 0.003 * travelled,
                is_near,
            );
        if is_near {
            let density = density_at(position, stride);
            if density > 0.0 {
                let level = cloud_height_fraction(position.y);
                // Two samples toward the light add the fine self-shadowing that the precomputed optical depth lacks.
                let reach = 0.035 * cloud_layer.noise_size;
                let near = density_at(position + reach * daylight.to_light, stride)
                    + density_at(position + 3.0 * reach * daylight.to_light, stride);
                let optical_depth = cloud_optical_depth_at(position + 3.0 * reach * daylight.to_light)
                    + cloud_layer.extinction * reach * (0.3 * density + 2.4 * near);
                // Ambient light comes more from the sky higher in the layer, and the vapour just overhead blocks up to
                // half of it.
                let above = cloud_sample(vapour, position + vec3f(0.0, 0.12 * cloud_layer.thickness, 0.0));
                let ambient = mix(from_ground, 1.1 * skylight.above, saturate(0.25 + level)) * (1.0 - 0.5 * above)
                    * overcast_variation(position);
                let radiance =
                    ambient + mix(beams[0], beams[1], level) * dot(phases, exp(-optical_depth * OCTAVE_ATTENUATION));
                let step_opacity = transmittance
                    * (1.0 - exp(-cloud_layer.extinction * density * min(stride, end - travelled)))
                    * (1.0 - smoothstep(0.6 * farthest, farthest, travelled));
                light += step_opacity * radiance * rain_cloud_shade(position, level);
                mean_range += step_opacity * travelled;
                transmittance -= step_opacity;
            }
        }
        travelled += stride;
    }
    let opacity = max(1.0 - transmittance, 1e-6);
    // Aerial perspective is applied once, at the opacity-weighted mean distance. Its alpha is the optical depth of
    // green, which the air's extinction scales to red and blue.
    let air = sample_aerial_lut(view_dir, mean_range / opacity * view.air_km_per_metre);
    let extinction = medium_at(daylight.altitude + 0.5).extinction;
    // A ray stops at an opacity of 0.99, so that is scaled up to fully opaque.
    let low = vec4f(light / opacity * exp(-air.a * extinction / extinction.g) + air.rgb, saturate(opacity / 0.99));
    let total = low.a + (1.0 - low.a) * veil.a;
    return vec4f(mix(veil.rgb, low.rgb, low.a / total), total);
}
