// What each pixel sees of the planet: the ground's height and mottling, the cloud before it, and the cloud that shades it.
// There is a margin of one pixel, from which `render/orbit/draw` takes the slopes.

#import planet/color
#import planet/height
#import render/orbit/frame
#import render/orbit/weather
#import render/sky/daylight

@group(0) @binding(auto) var<storage> first_row: u32;
@group(0) @binding(auto) var survey: texture_storage_2d<rgba32float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let id = thread.xy + vec2u(0u, first_row);
    let toward = sight_through(vec2f(id) - 0.5, vec2f(textureDimensions(survey) - 2u));
    let shell = crossing(toward, 1.0 + orbit.cloud_height);
    if any(id >= textureDimensions(survey)) || shell.inset < -3.0 {
        return;
    }
    let range = crossing(toward, 1.0).near;
    let ground = view.eye + range * toward;
    let footprint = footprint_at(toward, range);
    var seen = vec4f(planet_height(on_planet(ground), footprint), mottling(on_planet(ground), footprint), 0.0, 0.0);
    // A loop, since the software adapter would otherwise work out clouds that are not there.
    for (var layer = 2; layer < select(2, 4, globe.cloud_cover > 0.0); layer++) {
        let sunward = ground + daylight.sun * orbit.cloud_height / max(dot(ground, daylight.sun), 0.12);
        let cloud = cloud_at(on_planet(select(sunward, view.eye + shell.near * toward, layer == 2)), footprint * select(3.0, 1.0, layer == 2));
        seen = select(seen, vec4f(cloud), vec4i(0, 1, 2, 3) == vec4i(layer));
    }
    textureStore(survey, id, seen);
}
