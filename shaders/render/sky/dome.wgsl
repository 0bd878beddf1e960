// The sky over the land. Columns go round the compass, and rows go up by the root of the rise.

#import render/sky/march

const STEPS = 24;
// The night sky's own faint light.
const AIRGLOW = vec3f(0.008, 0.012, 0.024);

@group(0) @binding(auto) var table: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(table));
    let direction = direction_at(place.x, place.y * place.y);
    let whole = distance_to_space(daylight.altitude, direction.y);
    var sight = Sight(vec3f(0.0), vec3f(1.0));
    for (var step = 0; step < STEPS; step++) {
        let ends = (f32(step) + vec2f(0.0, 1.0)) / f32(STEPS);
        sight = march(sight, daylight.altitude, direction, whole * ends.x * ends.x, whole * ends.y * ends.y);
    }
    // An overcast spreads a part of the beam evenly, and hides the rest.
    let clear = sight.glow + daylight.night * AIRGLOW * (2.0 - place.y);
    let overcast = 0.3 * clear + 0.13 * daylight.light_power * let_through(daylight.altitude + 2.0, daylight.light.y) * max(daylight.light.y, 0.0);
    textureStore(table, id.xy, vec4f(greyed(mix(clear, overcast, daylight.gloom)), 1.0));
}
