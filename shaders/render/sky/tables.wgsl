// Looking up the sky, and the air between the eye and the land.

#import render/sky/air

// The aerial table is this many slices, one over another. They are further apart with distance, out to `FARTHEST` km.
const SLICES = 16.0;
const FARTHEST = 160.0;

// The skylight on level ground, and how it changes as the ground tips toward the east and the south.
struct Skylight {
    above: vec3f,
    east: vec3f,
    south: vec3f,
}

@group(0) @binding(auto) var dome: texture_2d<f32>;
@group(0) @binding(auto) var aerial: texture_2d<f32>;

fn turn_of(direction: vec3f) -> f32 {
    return atan2(direction.z, direction.x + 1e-12) / (2.0 * PI);
}

// Below the horizon it is the horizon's.
fn on_dome(table: texture_2d<f32>, direction: vec3f) -> vec3f {
    let margin = 0.5 / f32(textureDimensions(table).y);
    let row = clamp(sqrt(max(direction.y, 0.0)), margin, 1.0 - margin);
    return textureSampleLevel(table, tiling, vec2f(turn_of(direction), row), 0.0).rgb;
}

fn sky(direction: vec3f) -> vec3f {
    return on_dome(dome, direction);
}

fn slice_distance(slice: f32) -> f32 {
    return FARTHEST * slice * slice / ((SLICES - 1.0) * (SLICES - 1.0));
}

// The air's glow over some kilometres, and the optical depth of its green.
fn aerial_at(direction: vec3f, kilometres: f32) -> vec4f {
    let slice = min(floor((SLICES - 1.0) * sqrt(kilometres / FARTHEST)), SLICES - 2.0);
    let margin = 0.5 * SLICES / f32(textureDimensions(aerial).y);
    let row = clamp(table_place(0.0, direction.y).x, margin, 1.0 - margin);
    let turn = turn_of(direction);
    let near = textureSampleLevel(aerial, tiling, vec2f(turn, (slice + row) / SLICES), 0.0);
    let far = textureSampleLevel(aerial, tiling, vec2f(turn, (slice + 1.0 + row) / SLICES), 0.0);
    return mix(near, far, saturate((kilometres - slice_distance(slice)) / (slice_distance(slice + 1.0) - slice_distance(slice))));
}
