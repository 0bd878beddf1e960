// Shades a planet seen from space: its ground, sea and clouds, through the same atmosphere as the terrain's, against
// the stars.

#import planet/color
#import render/brdf
#import render/fullscreen
#import render/orbit/frame
#import render/sky/bodies
#import render/sky/march
#import render/hdr

// x: the ground's height in metres; y: a noise that varies its colour; z: the thickness of the cloud in front of it; w:
// that of the cloud that shadows it.
@group(0) @binding(auto) var gbuffer: texture_2d<f32>;

// The number of ray-march steps on each side of a ray's lowest point.
const AIR_STEPS = 7;
// A faint ambient light, so that the night side is not quite black.
const STARLIGHT = vec3f(0.006, 0.009, 0.018);

// Returns the sunlight at an altitude in kilometres, for a sine of the sun's elevation. Without air it is white, and
// ends in a narrow terminator.
fn sunlight(altitude_km: f32, sin_elevation: f32) -> vec3f {
    return daylight.sun_power
        * mix(
            vec3f(saturate(40.0 * sin_elevation + 0.5)),
            transmittance_to_space(altitude_km, sin_elevation),
            min(orbit.air, 1.0),
        );
}

// Returns the skylight and starlight on the ground, for a sine of the sun's elevation. The skylight lasts a little past
// sunset, and its colour is chosen for looks.
fn ambient_light(sin_elevation: f32) -> vec3f {
    let day = smoothstep(-0.2, 0.3, sin_elevation);
    return daylight.sun_power * (min(orbit.air, 1.0) * day * day * vec3f(0.05, 0.085, 0.15) + STARLIGHT);
}

// Integrates the atmosphere along a view ray. `is_grounded` says that the ray ends on the planet.
fn integrate_atmosphere(view_dir: vec3f, is_grounded: bool) -> ScatteringIntegral {
    let km_per_radius = PLANET_RADIUS / orbit.thickness_scale;
    let air = intersect_sphere(view_dir, 1.0 + ATMOSPHERE_HEIGHT / km_per_radius);
    // The distance to the ground, or to the ray's closest approach if it misses.
    let lowest = intersect_sphere(view_dir, 1.0).near;
    // Photographs from orbit are corrected for the haze straight below, so the air is thinned there too, to 36% of its
    // density at the limb.
    let density = orbit.air * mix(1.0, 0.36, sqrt(saturate(-dot(normalize(view.eye + lowest * view_dir), view_dir))));
    var integral = ScatteringIntegral(vec3f(0.0), vec3f(1.0));
    for (var step = 0; step < select(2, 1, is_grounded) * AIR_STEPS * i32(air.inset > 0.0); step++) {
        // Steps are shortest where the air is densest.
        let fractions = (f32(step - AIR_STEPS) + vec2f(0.0, 1.0)) / f32(AIR_STEPS);
        let ends = lowest + fractions * abs(fractions) * select(air.far - lowest, lowest - air.near, step < AIR_STEPS);
        let point = view.eye + 0.5 * (ends.x + ends.y) * view_dir;
        let height = clamp((length(point) - 1.0) * km_per_radius, 0.0, ATMOSPHERE_HEIGHT);
        let medium = medium_at(height);
        let source = daylight.sun_power
            * inscatter_source(view_dir, normalize(point) * (PLANET_RADIUS + height), medium, daylight.to_sun);
        let step_transmittance = exp(-medium.extinction * (ends.y - ends.x) * km_per_radius * density);
        integral = ScatteringIntegral(
            integral.inscatter + integral.transmittance * (1.0 - step_transmittance) * source / medium.extinction,
            integral.transmittance * step_transmittance,
        );
    }
    return integral;
}

// A central difference across a pixel: the offset between its two neighbours' ground points, and the changes
// in the ground's height and in the cloud's thickness.
struct CentralDifference {
    offset: vec3f,
    height: f32,
    cloud: f32,
}

// Takes the central difference at a pixel, along `step`. The G-buffer has a margin of one pixel. Its x is the ground's
// height, which is held at 0 over the sea, and its z is the cloud's thickness.
fn central_difference(pixel: vec2f, step: vec2f) -> CentralDifference {
    let size = vec2f(textureDimensions(gbuffer) - 2u);
    let rays = mat2x3f(orbit_pixel_ray(pixel - step, size), orbit_pixel_ray(pixel + step, size));
    let behind = textureLoad(gbuffer, vec2i(pixel - step) + 1, 0);
    let ahead = textureLoad(gbuffer, vec2i(pixel + step) + 1, 0);
    let offset = rays * vec2f(-intersect_sphere(rays[0], 1.0).near, intersect_sphere(rays[1], 1.0).near);
    return CentralDifference(offset, max(ahead.x, 0.0) - max(behind.x, 0.0), ahead.z - behind.z);
}

// Tilts the normal `up` by the `changes` of height along the surface offsets `across` and `down`. All lengths are in
// planet radii. Steep gradients are compressed, so that the tilt stays under 60°.
fn bumped_normal(up: vec3f, across: vec3f, down: vec3f, changes: vec2f) -> vec3f {
    let area = dot(cross(across, down), up);
    let gradient = (changes.x * cross(down, up) + changes.y * cross(up, across)) * sign(area) / max(abs(area), 1e-20);
    return normalize(up - gradient / (1.0 + 0.6 * length(gradient)));
}

@fragment
fn fragment(in: FullscreenVertex) -> @location(0) vec4f {
    let view_dir = normalize(in.direction);
    // Lengths are in planet radii, so the ground is the unit sphere.
    let solid = intersect_sphere(view_dir, 1.0);
    let up = normalize(view.eye + solid.near * view_dir);
    let texel = textureLoad(gbuffer, vec2i(in.clip.xy) + 1, 0);
    let height = texel.x;
    let mottled = texel.y;
    let cloud_thickness = texel.z;
    let shadowing_cloud = texel.w;
    let across = central_difference(in.clip.xy, vec2f(1.0, 0.0));
    let down = central_difference(in.clip.xy, vec2f(0.0, 1.0));
    let sin_elevation = dot(up, daylight.to_sun);

    // Relief is exaggerated only from afar: from near, slopes are steep enough as they are.
    let exaggeration = mix(1.0, orbit.exaggeration, saturate(sqrt(view.output_pixel_angle * solid.near / 0.002)));
    let normal = bumped_normal(
        up,
        across.offset,
        down.offset,
        vec2f(across.height, down.height) * exaggeration / globe.radius,
    );
    let ground = planet_color(to_planet_frame(up), height, mottled);
    // The thickest cloud's shadow keeps a quarter of the sunlight.
    let beam = sunlight(1e-3 * clamp(height, 0.0, 9e3), sin_elevation) * mix(0.25, 1.0, exp(-3.0 * shadowing_cloud));
    var radiance = ground.albedo * (beam * max(dot(normal, daylight.to_sun), 0.0) + ambient_light(sin_elevation));
    // The sea's roughness is about the slope spread that Cox and Munk (1954) measured, and less where it is calm.
    let specular =
        specular_GGX(up, view_dir, 0.15 + 0.05 * mottled) * F_Schlick(0.5 * length(daylight.to_sun - view_dir));
    radiance +=
        ground.open_water * (1.1 * specular * beam + F_Schlick(-dot(up, view_dir)) * ambient_light(sin_elevation));

    let space = 0.22 * stars(view_dir, view.pixel_angle) + sun_disc(view_dir, view.pixel_angle);
    // `inset` is how many pixels inside the planet's silhouette the ray passes, so this anti-aliases the limb.
    let covered = saturate(solid.inset + 0.5);
    let integral = integrate_atmosphere(view_dir, covered > 0.5);
    radiance = mix(space, radiance, covered) * integral.transmittance + integral.inscatter;

    // `shell` is the point of the cloud layer in view. Its thickness is bump-mapped, and it is lit as if 7 km up.
    let shell = normalize(view.eye + intersect_sphere(view_dir, 1.0 + orbit.cloud_height).near * view_dir);
    let cloud_sin_elevation = dot(shell, daylight.to_sun);
    let top = bumped_normal(
        shell,
        across.offset,
        down.offset,
        0.5 * orbit.cloud_height * vec2f(across.cloud, down.cloud),
    );
    let cloud = mix(0.65, 1.0, saturate(cloud_thickness))
        * (
            sunlight(7.0, cloud_sin_elevation) * saturate(0.1 + 0.9 * dot(top, daylight.to_sun))
                + ambient_light(cloud_sin_elevation)
        );
    // Cloud is more opaque where it is thick or seen at a slant. The curve is chosen for looks.
    let opacity =
        (1.0 - exp(-2.8 * cloud_thickness * sqrt(cloud_thickness) / sqrt(max(-dot(shell, view_dir), 0.1)))) * covered;
    // The clouds lie above about half of the air, so they take the square root of its transmittance and part of its
    // inscatter.
    return object_texel(mix(radiance, cloud * sqrt(integral.transmittance) + 0.6 * integral.inscatter, opacity));
}
