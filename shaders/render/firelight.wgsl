// The light of a fire. It is set against the picture's white, and not the sun's, so that it shows by day and does not blind by night.

#import render/maps
#import render/sky/daylight

const FLAME = vec3f(1.0, 0.26, 0.035);

// `render/kindle` gives its channels.
@group(0) @binding(auto) var burning: texture_2d<f32>;

fn burning_at(metres: vec2f, footprint: f32) -> vec4f {
    return sample_map(burning, metres, footprint) * f32(all(metres > vec2f(0.0)) && all(metres < map_extent()));
}

fn darkness() -> f32 {
    return 1.0 - smoothstep(-0.1, 0.15, daylight.sun.y);
}

// What falls on things near the ground.
fn firelight(metres: vec2f) -> vec3f {
    let near = 0.6 * burning_at(metres, 14.0).x + 1.1 * burning_at(metres, 50.0).x + 1.0 * burning_at(metres, 170.0).x;
    return FLAME * near * mix(1.5, 9.0, darkness());
}
