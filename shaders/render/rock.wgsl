// The patterns of bare rock, which the ground and its crags share.

#import render/octants
#import render/triplanar

// Samples the triplanar rock pattern: one octave, or four at full detail. The numbers are tile sizes in metres, which
// are unrelated so that their repeats do not align.
fn rock_at(position: vec3f, normal: vec3f, footprint: f32) -> TriplanarSample {
    let blend = triplanar_blend(normal);
    var rock = add_triplanar_octave(TriplanarSample(), CRAGS, position, blend, 229.0, footprint);
    if IS_DETAILED {
        rock = add_triplanar_octave(rock, CRAGS, position, blend, 31.0, footprint);
        rock = add_triplanar_octave(rock, CRAGS, position, blend, 1103.0, footprint);
        rock = add_triplanar_octave(rock, CRAGS, position, blend, 4.3, footprint);
    }
    return rock;
}

// The tile size of the stains on a cliff, in metres, and how many times as long as wide they are.
const STAIN_TILE = 131.0;
const STAIN_STRETCH = 6.0;
// The logarithm of the factor on the albedo of rock that iron has stained.
const RUST = vec3f(0.12, 0.0, -0.18);

// Returns noise that is stretched down a cliff.
fn stain_noise(across: f32, height: f32, footprint: f32) -> f32 {
    return pattern_along(GRAIN, vec2f(across, height / STAIN_STRETCH), vec2f(0.96, 0.28), STAIN_TILE, footprint).tone;
}

// Returns the logarithm of the factor on rock's albedo: dark streaks where water runs down a cliff, and patches of
// rust. `patches` is a noise from -1 to 1.
fn rock_stains(position: vec3f, normal: vec3f, patches: f32, footprint: f32) -> vec3f {
    let octants = octants_at(position.xz, normal.xz);
    let streaks = mix(
        stain_noise(octants.across.x, position.y, footprint),
        stain_noise(octants.across.y, position.y, footprint),
        smoothstep(0.2, 0.8, octants.between),
    );
    let steep = 1.0 - smoothstep(0.5, 0.75, normal.y);
    return steep * (0.1 - 0.6 * smoothstep(0.0, 0.5, streaks - 0.4 * patches)) + RUST * smoothstep(0.0, 0.5, patches);
}
