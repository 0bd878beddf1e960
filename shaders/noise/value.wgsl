// Value noise: cheaper than Perlin's, for detail that is worked out at every pixel.

#import noise/hash

// From -1 to 1, and then its gradient.
fn value_noise(point: vec2f, seed: u32) -> vec3f {
    let corner = vec2i(floor(point));
    let offset = fract(point);
    let bits = vec4u(
        hash_cell(corner, seed),
        hash_cell(corner + vec2i(1, 0), seed),
        hash_cell(corner + vec2i(0, 1), seed),
        hash_cell(corner + 1, seed),
    );
    let values = vec4f(bits >> vec4u(16u)) / 32768.0 - 1.0;
    let blend = offset * offset * (3.0 - 2.0 * offset);
    let rows = mix(values.xz, values.yw, blend.x);
    let across = mix(values.y - values.x, values.w - values.z, blend.y);
    return vec3f(mix(rows.x, rows.y, blend.y), 6.0 * offset * (1.0 - offset) * vec2f(across, rows.y - rows.x));
}

// One octave with a lattice of 2^level metres, turned by an angle of its own. The gradient is
// for each lattice step, so every level has the same slopes.
fn octave(metres: vec2f, level: f32) -> vec3f {
    let turn = mat2x2f(cos(level), sin(level), -sin(level), cos(level));
    let noise = value_noise(turn * metres * exp2(-level), u32(level + 64.0));
    return vec3f(noise.x, noise.yz * turn);
}

// Five octaves up from the finest that a pixel of `footprint` metres can show, so there is detail
// at every distance and none that flickers.
fn detail_noise(metres: vec2f, footprint: f32) -> vec3f {
    let finest = log2(max(footprint, 2e-3) * 1.5);
    let level = ceil(finest);
    let fade = level - finest;
    let middle = octave(metres, level + 1.0) + octave(metres, level + 2.0) + octave(metres, level + 3.0);
    return 0.45 * (fade * octave(metres, level) + middle + (1.0 - fade) * octave(metres, level + 4.0));
}
