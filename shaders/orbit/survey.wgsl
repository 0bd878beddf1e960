// What each pixel sees of the planet: the ground's height and mottling, the cloud before it, and the cloud that shades it.
// There is a margin of one pixel, from which `orbit/draw` takes the slopes.

#import orbit/frame
#import orbit/weather
#import planet/color
#import planet/height
#import sky/daylight

@group(0) @binding(auto) var survey: texture_storage_2d<rgba32float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let toward = sight_through(vec2f(id.xy) - 0.5, vec2f(textureDimensions(survey) - 2u));
    let shell = crossing(toward, 1.0 + orbit.cloud_height);
    if any(id.xy >= textureDimensions(survey)) || shell.inset < -3.0 {
        return;
    }
    let range = crossing(toward, 1.0).near;
    let ground = view.eye + range * toward;
    let footprint = footprint_at(toward, range);
    var seen = vec4f(planet_height(on_planet(ground), footprint), mottling(on_planet(ground), footprint), 0.0, 0.0);
    // A loop, since the software adapter would otherwise work out clouds that are not there.
    for (var layer = 2; layer < select(2, 4, globe.cloud_cover > 0.0); layer++) {
        let sunward = ground + daylight.sun * orbit.cloud_height / max(dot(ground, daylight.sun), 0.12);
        seen[layer] = cloud_at(on_planet(select(sunward, view.eye + shell.near * toward, layer == 2)), footprint * select(3.0, 1.0, layer == 2));
    }
    textureStore(survey, id.xy, seen);
}
