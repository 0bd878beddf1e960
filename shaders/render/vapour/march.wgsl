// Marches a ray through the haze and the clouds. It writes what they send to the eye as a colour to lay over the picture.

#stored grid skylight shadowing daylight
#import fields/rain
#import render/relief
#import render/vapour/clouds
#import render/vapour/rays
#import render/veil

const HAZE_STEPS = 28;
const HAZE_REACH = 9000.0;

@group(0) @binding(auto) var marched: texture_storage_2d<rgba16float, write>;

// The haze and the rain under the clouds, which the beam lights only between their shadows.
fn shafts_along(toward: vec3f, range: f32, jitter: f32) -> vec4f {
    let rise = select(-1.0, 1.0, toward.y > 0.0) * max(abs(toward.y), 1e-5);
    let planes = (vec2f(view.floor, cloudscape.base + 0.05 * cloudscape.thickness) - view.eye.y) / rise;
    let start = max(min(planes.x, planes.y), 0.0);
    let span = clamp(min(max(planes.x, planes.y), range) - start, 0.0, HAZE_REACH);
    let beam = beam_at(cloudscape.base) * (0.1 + 0.2 * phase(dot(toward, daylight.light), 0.62));
    var sum = vec4f(0.0);
    for (var step = 0; step < HAZE_STEPS; step++) {
        let position = view.eye + (start + span * (f32(step) + jitter) / f32(HAZE_STEPS)) * toward;
        let shadows = shadows_at(position.xz, spot_at(position.xz).outside);
        let rain = overcast_at(position.xz - cloudscape.blown, cloudscape.width).y * f32(all(abs(position.xz - 0.5 * map_extent()) < vec2f(0.5 * cloudscape.width)));
        let stopped = (1.0 - sum.a) * (1.0 - exp(-(cloudscape.haze + cloudscape.curtain * rain) * over_block(position) * span / f32(HAZE_STEPS)));
        let lit = unclouded(position) * lit_above(shadows, max(position.y - cell_height(spot_at(position.xz).metres), 0.0));
        sum += stopped * vec4f(0.55 * skylight.above + beam * lit, 1.0);
    }
    return vec4f(sum.rgb / max(sum.a, 1e-9), sum.a);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(marched)) {
        return;
    }
    let pixel = marched_pixel(vec2i(id.xy));
    let toward = ray_through(vec2f(pixel) + 0.5);
    let range = range_at(pixel);
    // Nine offsets to a square of three rays, which `render/vapour/lay` averages away.
    let place = (id.xy + vec2u(view.corner) / u32(marching.scale)) % 3u;
    let jitter = (f32((3u * place.x + 7u * place.y) % 9u) + 0.5) / 9.0;
    let clouds = clouds_along(view.eye, toward, range, jitter);
    let shafts = shafts_along(toward, range, jitter);
    // From above, the haze is behind the clouds.
    let is_under = view.eye.y < cloudscape.base;
    let shares = vec2f(clouds.a * select(1.0, 1.0 - shafts.a, is_under), shafts.a * select(1.0 - clouds.a, 1.0, is_under));
    let hidden = shares.x + shares.y;
    textureStore(marched, id.xy, hidden * vec4f(display((shares.x * clouds.rgb + shares.y * shafts.rgb) / max(hidden, 1e-9)), 1.0));
}
