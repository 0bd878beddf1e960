// A planet from space: its ground, sea and clouds, seen through the same air as the land is, before the stars.

#import planet/color
#import render/display
#import render/gloss
#import render/orbit/frame
#import render/screen
#import render/sky/bodies
#import render/sky/march

@group(0) @binding(auto) var survey: texture_2d<f32>;

// On each side of the lowest point of a line of sight.
const AIR_STEPS = 7;
// The night side is not quite black.
const STARLIGHT = vec3f(0.006, 0.009, 0.018);

fn sunlight(kilometres: f32, rise: f32) -> vec3f {
    return daylight.sun_power * mix(vec3f(saturate(40.0 * rise + 0.5)), let_through(kilometres, rise), min(orbit.air, 1.0));
}

// The sky's light on the ground, which lasts a little past sunset.
fn skylit(rise: f32) -> vec3f {
    let day = smoothstep(-0.2, 0.3, rise);
    return daylight.sun_power * (min(orbit.air, 1.0) * day * day * vec3f(0.05, 0.085, 0.15) + STARLIGHT);
}

fn through_air(toward: vec3f, is_grounded: bool) -> Sight {
    let kilometres = PLANET / orbit.swell;
    let air = crossing(toward, 1.0 + AIR_DEPTH / kilometres);
    let lowest = crossing(toward, 1.0).near;
    // Photographs from orbit have the haze straight below taken out, and so does this.
    let density = orbit.air * mix(1.0, 0.36, sqrt(saturate(-dot(normalize(view.eye + lowest * toward), toward))));
    var sight = Sight(vec3f(0.0), vec3f(1.0));
    for (var step = 0; step < select(2, 1, is_grounded) * AIR_STEPS * i32(air.inset > 0.0); step++) {
        // Steps are shortest where the air is thickest.
        let shares = (f32(step - AIR_STEPS) + vec2f(0.0, 1.0)) / f32(AIR_STEPS);
        let ends = lowest + shares * abs(shares) * select(air.far - lowest, lowest - air.near, step < AIR_STEPS);
        let point = view.eye + 0.5 * (ends.x + ends.y) * toward;
        let height = clamp((length(point) - 1.0) * kilometres, 0.0, AIR_DEPTH);
        let medium = medium_at(height);
        let source = daylight.sun_power * scattered_toward(toward, normalize(point) * (PLANET + height), medium, daylight.sun);
        let passed = exp(-medium.extinction * (ends.y - ends.x) * kilometres * density);
        sight = Sight(sight.glow + sight.through * (1.0 - passed) * source / medium.extinction, sight.through * passed);
    }
    return sight;
}

// From one neighbouring pixel's ground to the opposite one's, and the rise of each of the survey's values.
struct Stride {
    way: vec3f,
    rises: vec4f,
}

fn stride(pixel: vec2f, step: vec2f) -> Stride {
    let size = vec2f(textureDimensions(survey) - 2u);
    let sights = mat2x3f(sight_through(pixel - step, size), sight_through(pixel + step, size));
    let behind = textureLoad(survey, vec2i(pixel - step) + 1, 0);
    let ahead = textureLoad(survey, vec2i(pixel + step) + 1, 0);
    let way = sights * vec2f(-crossing(sights[0], 1.0).near, crossing(sights[1], 1.0).near);
    return Stride(way, vec4f(max(ahead.x, 0.0) - max(behind.x, 0.0), ahead.yzw - behind.yzw));
}

// `rises` are along the two strides, in radii.
fn tilted(up: vec3f, across: vec3f, down: vec3f, rises: vec2f) -> vec3f {
    let area = dot(cross(across, down), up);
    let gradient = (rises.x * cross(down, up) + rises.y * cross(up, across)) * sign(area) / max(abs(area), 1e-20);
    return normalize(up - gradient / (1.0 + 0.6 * length(gradient)));
}

@fragment
fn fragment(in: Screen) -> @location(0) vec4f {
    let toward = normalize(in.direction);
    let solid = crossing(toward, 1.0);
    let up = normalize(view.eye + solid.near * toward);
    let seen = textureLoad(survey, vec2i(in.clip.xy) + 1, 0);
    let across = stride(in.clip.xy, vec2f(1.0, 0.0));
    let down = stride(in.clip.xy, vec2f(0.0, 1.0));
    let rise = dot(up, daylight.sun);

    // From near, slopes are steep enough as they are.
    let steepened = mix(1.0, orbit.exaggeration, saturate(sqrt(view.fine_angle * solid.near / 0.002)));
    let normal = tilted(up, across.way, down.way, vec2f(across.rises.x, down.rises.x) * steepened / globe.radius);
    let ground = planet_color(on_planet(up), seen.x, seen.y);
    let beam = sunlight(1e-3 * clamp(seen.x, 0.0, 9e3), rise) * mix(0.25, 1.0, exp(-3.0 * seen.w));
    var radiance = ground.rgb * (beam * max(dot(normal, daylight.sun), 0.0) + skylit(rise));
    // The sea's slopes spread about as Cox and Munk found, and less where it is calm.
    let sparkle = glint(up, toward, 0.15 + 0.05 * seen.y) * fresnel(0.5 * length(daylight.sun - toward));
    radiance += ground.a * (1.1 * sparkle * beam + fresnel(-dot(up, toward)) * skylit(rise));

    let space = 0.22 * stars(toward, view.pixel_angle) + sun_disc(toward, view.pixel_angle);
    let covered = saturate(solid.inset + 0.5);
    let sight = through_air(toward, covered > 0.5);
    radiance = mix(space, radiance, covered) * sight.through + sight.glow;

    // The clouds lie over about half of the air.
    let shell = normalize(view.eye + crossing(toward, 1.0 + orbit.cloud_height).near * toward);
    let cloud_rise = dot(shell, daylight.sun);
    let top = tilted(shell, across.way, down.way, 0.5 * orbit.cloud_height * vec2f(across.rises.z, down.rises.z));
    let cloud = mix(0.65, 1.0, saturate(seen.z)) * (sunlight(7.0, cloud_rise) * saturate(0.1 + 0.9 * dot(top, daylight.sun)) + skylit(cloud_rise));
    let opacity = (1.0 - exp(-2.8 * seen.z * sqrt(seen.z) / sqrt(max(-dot(shell, toward), 0.1)))) * covered;
    return dithered(display(mix(radiance, cloud * sqrt(sight.through) + 0.6 * sight.glow, opacity)), in.clip.xy);
}
