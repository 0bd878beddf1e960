// The lighting of plants. Meshes and impostors share it, so that switching between them does not show.

#import render/aerial_perspective
#import render/vegetation/canopy
#import render/vegetation/instance
#import render/shadow_cascades

// The colour of light transmitted through a leaf, relative to the light that it reflects.
const TRANSLUCENCE = vec3f(1.25, 1.15, 0.35);

// The light that falls on a point of a plant, and the aerial perspective between that point and the eye.
struct PlantLighting {
    lighting: Lighting,
    // The estimated fraction of direct light that passes the neighbouring crowns.
    estimated_visibility: f32,
    aerial: AerialPerspective,
}

// Unpacks the lighting that `render/vegetation/instance_prepass` stored in a plant, and interpolates it to a point of
// that plant.
fn plant_lighting_at(plant: Instance, position: vec3f) -> PlantLighting {
    let height = max(instance_height(plant), 1e-6);
    let height_above = max(position.y - plant.base.y - dot(gradient_under(plant), position.xz - plant.base.xz), 0.0);
    // The aerial transmittance (rgb), and the sky visibility (a).
    let air = unpack4x8unorm(plant.style.z);
    let visibility = unpack4x8unorm(plant.style.w);
    let lit_at_base = visibility.x;
    let lit_at_top = visibility.y;
    let canopy_cover = visibility.z;
    let eye_adaptation = visibility.w;
    let beam = unpack_rgb9e5(plant.light.y);
    // The canopy over the point thins to nothing at the plant's top, or at a typical tree's if that is higher.
    let overhead = canopy_cover * saturate(1.0 - height_above / max(height, CANOPY_HEIGHT));
    let ground_irradiance = beam * lit_at_base * max(daylight.to_light.y, 0.0) + skylight.above;
    // Blades of grass shade each other toward their roots.
    let exposure = select(1.0, mix(0.35, 1.3, saturate(height_above / height)), is_ground_cover(plant));
    // The bounce comes from ground with a fixed, dark green albedo.
    let lighting = Lighting(
        exposure * beam * smoothstep(0.0, 1.0, mix(lit_at_base, lit_at_top, saturate(height_above / height))),
        min(exposure, 1.0) * air.a * canopy_sky_factor(overhead, eye_adaptation),
        vec3f(0.09, 0.11, 0.05) * ground_irradiance,
    );
    // Crowns block twice as much of a level light as of one overhead. The 0.7 stands for the plant's own shade.
    return PlantLighting(
        lighting,
        0.7 * saturate(1.0 - overhead * (2.0 - daylight.to_light.y)),
        AerialPerspective(unpack_rgb9e5(plant.light.x), air.rgb),
    );
}

// The sharpness of the lobe of light that shines through leaves toward the eye.
const BACKLIGHT_SHARPNESS = 3.5;

// The radiance of a white surface in shadow, and what direct light adds to that.
struct FoliageRadiance {
    shaded: vec3f,
    direct: vec3f,
}

// Lights a point of a plant. `leafiness` is 0 for bark and 1 for leaves.
fn foliage_radiance(normal: vec3f, position: vec3f, leafiness: f32, lighting: Lighting) -> FoliageRadiance {
    let n_dot_l = dot(normal, daylight.to_light);
    let backlight = exp(BACKLIGHT_SHARPNESS * (dot(normalize(position - view.eye), daylight.to_light) - 1.0));
    // Leaves face all ways, so their diffuse term wraps past the terminator. They also transmit light, most of all when
    // they are seen against it. The weights here and below are chosen for looks.
    let leaf = saturate(0.25 + 0.55 * n_dot_l) + TRANSLUCENCE * (0.06 + 1.2 * backlight);
    // A leaf receives skylight on both sides.
    let from_behind = leafiness * 0.3 * adapted_skylight(skylight.above);
    let ambient =
        lighting.sky_visibility * (irradiance(normal, Lighting(vec3f(0.0), 1.0, lighting.bounce)) + from_behind);
    // Scattered light comes mostly from the sun's side, which gives shape to a trunk in the shade.
    let scattered = LEAF_SCATTER * lighting.sky_visibility * mix(0.55 + 0.5 * n_dot_l, 1.0, leafiness);
    return FoliageRadiance(
        ambient + scattered * lighting.direct,
        lighting.direct * mix(vec3f(max(n_dot_l, 0.0)), leaf, leafiness),
    );
}

// Estimates the fraction of direct light that arrives where the shadow maps do not reach. It scales
// `estimated_visibility`, the fraction that passes the neighbours, down on the side of a crown that faces away from the
// light.
fn estimated_light_visibility(normal: vec3f, estimated_visibility: f32) -> f32 {
    return estimated_visibility * saturate(0.7 + 0.7 * dot(normal, daylight.to_light));
}
