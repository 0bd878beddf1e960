// The light cast by fire. It is scaled to the picture's white point rather than to the sun, so that it shows by day and
// does not blind by night.

#import render/maps
#import render/sky/daylight

const FLAME_COLOR = vec3f(1.0, 0.26, 0.035);

// What a fire gives off at a point, each from 0 to about 1.
struct Emission {
    flames: f32,
    embers: f32,
    smoke: f32,
    // The flames times the tree cover, which sets their height.
    crown_flames: f32,
}

// Samples the emission map, blurred over `footprint` metres. It is zero beyond the map.
fn emission_at(map_pos: vec2f, footprint: f32) -> Emission {
    let is_on_map = all(map_pos > vec2f(0.0)) && all(map_pos < map_extent());
    let texel = sample_cover(0, map_pos, footprint) * f32(is_on_map);
    return Emission(texel.x, texel.y, texel.z, texel.w);
}

// Rises from 0 to 1 as the sun sinks from 9° above the horizon to 6° below it.
fn darkness() -> f32 {
    return 1.0 - smoothstep(-0.1, 0.15, daylight.to_sun.y);
}

// The strength of firelight by day and by night.
const FIRELIGHT_BY_DAY = 1.5;
const FIRELIGHT_BY_NIGHT = 9.0;

// Returns the irradiance from fire near the ground, as the sum of three blurs of the flames.
fn firelight(map_pos: vec2f) -> vec3f {
    // The flames are blurred over three widths in metres, whose sum approximates the falloff of their light.
    let near = 0.6 * emission_at(map_pos, 14.0).flames + 1.1 * emission_at(map_pos, 50.0).flames
        + 1.0 * emission_at(map_pos, 170.0).flames;
    return FLAME_COLOR * near * mix(FIRELIGHT_BY_DAY, FIRELIGHT_BY_NIGHT, darkness());
}
