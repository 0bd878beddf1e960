// A colour in one word: three mantissas of nine bits, and an exponent that they share. It holds 0 to about 65,000.

fn pack_rgb9e5(color: vec3f) -> u32 {
    let held = clamp(color, vec3f(0.0), vec3f(65000.0));
    // The margin keeps the greatest channel from rounding up to 512.
    let exponent = ceil(log2(max(1.002 * max(held.r, max(held.g, held.b)), 1.0 / 32768.0)));
    let mantissas = vec3u(held * exp2(9.0 - exponent) + 0.5);
    return mantissas.r | (mantissas.g << 9u) | (mantissas.b << 18u) | (u32(exponent + 15.5) << 27u);
}

fn unpack_rgb9e5(word: u32) -> vec3f {
    return vec3f((vec3u(word) >> vec3u(0u, 9u, 18u)) & vec3u(511u)) * exp2(f32(word >> 27u) - 24.0);
}
