// Ice, sand and lava, as `src/fields/common.rs` declares them. Each is one texel of zeros while no system needs it.

#import fields/stores

@group(0) @binding(auto) var ice: texture_2d<f32>;
@group(0) @binding(auto) var sand: texture_2d<f32>;
@group(0) @binding(auto) var lava: texture_2d<f32>;

struct Ice {
    thickness: f32,
    balance: f32,
    speed: f32,
    dirt: f32,
}

fn ice_at(cell: vec2i) -> Ice {
    let texel = load_clamped(ice, cell);
    return Ice(texel.x, texel.y, texel.z, texel.w);
}

// The thickness of loose sand, in metres.
fn sand_at(cell: vec2i) -> f32 {
    return load_clamped(sand, cell).x;
}

struct Lava {
    molten: f32,
    heat: f32,
    rock: f32,
    freshness: f32,
}

fn lava_at(cell: vec2i) -> Lava {
    let texel = load_clamped(lava, cell);
    return Lava(texel.x, texel.y, texel.z, texel.w);
}
