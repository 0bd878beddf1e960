// The light that falls on the terrain. The irradiance on a surface with normal n is
//
//     E = E_direct·max(n·l, 0) + V·E_sky(n) + E_bounce·(1 − V·(1 + n.y) / 2)
//
// where l points to the sun or the moon, V is the sky visibility, E_sky is a linear fit to the sky's irradiance, and
// E_bounce is one bounce from the ground nearby. Light is in the units of `render/sky/daylight`, in which albedo × E is
// the outgoing radiance. The bounce is an estimate from the local albedo, and traces no rays.

#import gpu/srgb
#import render/brdf
#import render/maps
#import render/sky/lookup
#import render/surround
#import render/underwater/medium

// Transforms from map metres to the coordinates of the terrain shadow maps: `near` covers the map, and `far` the land
// beyond it.
struct ShadowTransforms {
    near: mat3x2f,
    far: mat3x2f,
}

@group(0) @binding(auto) var<uniform> skylight: Skylight;
@group(0) @binding(auto) var<uniform> shadow_transforms: ShadowTransforms;
@group(0) @binding(auto) var near_shadows: texture_2d<f32>;
@group(0) @binding(auto) var far_shadows: texture_2d<f32>;

// The light that arrives at a point.
struct Lighting {
    // The irradiance from the sun or the moon, on a surface that faces it.
    direct: vec3f,
    // The fraction of the sky that is not occluded.
    sky_visibility: f32,
    // The irradiance reflected from the surrounding ground.
    bounce: vec3f,
}

// Returns the light of the sun or the moon at a height in metres, after the atmosphere. It is less red on a peak.
fn direct_light_at(height: f32) -> vec3f {
    let beam = daylight.light_power
        * transmittance_to_space(
            daylight.altitude + max(height - view.min_height, 0.0) * view.air_km_per_metre,
            daylight.to_light.y,
        );
    if IS_SUBMERGED {
        return beam * downwelling_transmittance(height);
    }
    return beam;
}

// The terrain's shadow at a point of the surface.
struct TerrainShadow {
    // The fraction of the light that is visible. It runs past 0 and 1.
    visibility: f32,
    // The height of the shadow's top over the surface, in cell widths. Above that the light is fully visible.
    depth: f32,
    // The height over which the light fades out under the shadow's top, in cell widths.
    penumbra: f32,
}

// The value of `outside` for a point that is on the map.
const ON_MAP = 0.0;

// Samples the terrain shadow maps. `outside` is positive beyond the map.
fn terrain_shadow_at(map_pos: vec2f, outside: f32) -> TerrainShadow {
    var texel = textureSampleLevel(near_shadows, linear, shadow_transforms.near * vec3f(map_pos, 1.0), 0.0);
    if HAS_HORIZON {
        let far = textureSampleLevel(far_shadows, linear, shadow_transforms.far * vec3f(map_pos, 1.0), 0.0);
        texel = select(texel, far, outside > 0.0);
    }
    return TerrainShadow(texel.x, texel.y, texel.z);
}

// Returns the fraction of direct light that reaches a point `height_above` metres over the surface.
fn light_visibility_above(shadows: TerrainShadow, height_above: f32) -> f32 {
    return saturate(1.0 - (shadows.depth - height_above / grid.cell.x) / max(shadows.penumbra, 1e-3));
}

// Gathers the direct light, sky visibility and bounce at a point. `lit` is the terrain shadow map's light visibility.
// `beam` is the irradiance of the sun or the moon before that shadow.
fn lighting_at(mapped: MapPoint, beam: vec3f, lit: f32) -> Lighting {
    // The overview map holds √albedo (rgb) and the sky visibility (a).
    let overview_texel = textureSampleLevel(overview, linear, mapped.map_pos / map_extent(), 0.0);
    // The bounce is a rough mean irradiance on the slopes nearby, times the local albedo blended 40% toward a dark
    // grey. Some slopes face even a low light, until it sets. The weights are chosen for looks.
    let ground_irradiance =
        beam * (0.15 + 0.6 * max(daylight.to_light.y, 0.0)) * saturate(8.0 * daylight.to_light.y)
            + 0.6 * skylight.above;
    return Lighting(
        beam * smoothstep(0.0, 1.0, lit),
        overview_texel.a,
        mix(overview_texel.rgb * overview_texel.rgb, vec3f(0.12), 0.4) * ground_irradiance,
    );
}

// How far skylight is turned toward grey, as an eye adapts to the colour of shade. Otherwise sand there would be grey,
// and grey rock blue.
const SHADE_ADAPTATION = 0.4;

fn adapted_skylight(light: vec3f) -> vec3f {
    return mix(light, vec3f(luminance_of(light)), select(SHADE_ADAPTATION, 0.0, IS_SUBMERGED));
}

// Returns the total irradiance on a surface with this normal.
fn irradiance(normal: vec3f, lighting: Lighting) -> vec3f {
    var from_sky =
        max(skylight.above * (0.5 + 0.5 * normal.y) + skylight.east * normal.x + skylight.south * normal.z, vec3f(0.0));
    from_sky = adapted_skylight(from_sky);
    let ground_fraction = saturate(1.0 - lighting.sky_visibility * (0.5 + 0.5 * normal.y));
    if IS_SUBMERGED {
        // Under water, the water itself scatters light from every side.
        from_sky += 1.1 * skylight.above.b * vec3f(0.45, 0.85, 1.0) * (0.8 + 0.2 * normal.y);
    }
    return lighting.direct * max(dot(normal, daylight.to_light), 0.0) + from_sky * lighting.sky_visibility
        + lighting.bounce * ground_fraction;
}
