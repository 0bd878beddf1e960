// Pairs of floats in one word, each with its whole exponent and eight bits of precision. Mesa 22 lacks `pack2x16float`.

fn pack_bfloat16_pair(first: f32, second: f32) -> u32 {
    let rounded = bitcast<vec2u>(vec2f(first, second)) + 0x8000u;
    return (rounded.x >> 16u) | (rounded.y & 0xffff0000u);
}

fn unpack_bfloat16_pair(pair: u32) -> vec2f {
    return bitcast<vec2f>(vec2u(pair << 16u, pair & 0xffff0000u));
}
