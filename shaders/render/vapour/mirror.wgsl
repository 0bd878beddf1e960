// The sky with its clouds, as water mirrors it: seen from the eye's own reflection in the sea or the lowest ground.

#stored grid skylight daylight
#import render/vapour/clouds

@group(0) @binding(auto) var table: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(table));
    let toward = direction_at(place.x, place.y * place.y);
    let level = max(view.floor, view.heights.x);
    let clouds = clouds_along(vec3f(view.eye.x, level - abs(view.eye.y - level), view.eye.z), toward, 1e9, 0.5);
    textureStore(table, id.xy, vec4f(mix(sky(toward), clouds.rgb, clouds.a), 1.0));
}
