// A plant that can be seen, as the lists hold it.

#import noise/stipple

// Whether this view is the light's, which has no perspective.
override IS_CASTING: bool = false;

// As in `render/flora/models.rs`. Meshes and impostors are both drawn this many quads at a time.
const CHUNK = 64u;
const SPECIMENS = 5u;
// A quad starts to show at a little less than its rank of detail.
const EARLY = 1.15;

struct Shown {
    foot: vec3f,
    // The metres in a unit of its model.
    size: f32,
    // Bytes of `Looks`, and of what `render/flora/dress` adds.
    looks: vec4u,
    // Pairs of the veil's glow and the beam, and then `framed`.
    light: vec4u,
}

struct Looks {
    model: u32,
    // Of a full circle.
    turn: f32,
    // The share of its pixels that are drawn from its mesh. Its impostor has the rest.
    meshed: f32,
    // The highest rank that is drawn in full.
    detail: f32,
    tint: vec3f,
    // Of its cards, to fill the gaps of those left out.
    growth: f32,
}

struct Counts {
    shown: u32,
    chunks: u32,
}

fn packed(looks: Looks) -> vec2u {
    return vec2u(looks.model | pack4x8unorm(vec4f(0.0, looks.turn, looks.meshed, looks.detail)), pack4x8unorm(0.5 * sqrt(vec4f(looks.tint, looks.growth))));
}

fn looks_of(plant: Shown) -> Looks {
    let shares = unpack4x8unorm(plant.looks.x);
    let roots = 2.0 * unpack4x8unorm(plant.looks.y);
    return Looks(plant.looks.x & 255u, shares.y, shares.z, shares.w, roots.rgb * roots.rgb, roots.a * roots.a);
}

// The upper halves of two floats. Mesa 22 lacks `pack2x16float`.
fn paired(first: f32, second: f32) -> u32 {
    let rounded = bitcast<vec2u>(vec2f(first, second)) + 0x8000u;
    return (rounded.x >> 16u) | (rounded.y & 0xffff0000u);
}

fn unpaired(pair: u32) -> vec2f {
    return bitcast<vec2f>(vec2u(pair << 16u, pair & 0xffff0000u));
}

// Twelve bits for each side of a model's outline, and a byte for the share of its pixels that the plant keeps.
// A share below zero is taken from the other end of the stipple, so two specimens can make up one plant.
fn framed(outline: vec2f, share: f32) -> u32 {
    let sides = vec2u(min(2048.0 * outline + 0.5, vec2f(4095.0)));
    return pack4x8snorm(vec4f(share, 0.0, 0.0, 0.0)) | (sides.x << 8u) | (sides.y << 20u);
}

// Its widest radius and its height, in metres.
fn outline_of(plant: Shown) -> vec2f {
    return plant.size * vec2f(vec2u((plant.light.w >> 8u) & 4095u, plant.light.w >> 20u)) / 2048.0;
}

// The stipple's values from the first to the second are its mesh's, and from there to the third its impostor's.
// A shadow is cast by one or the other.
fn stipples_of(plant: Shown) -> vec3f {
    let share = unpack4x8snorm(plant.light.w).x;
    let meshed = looks_of(plant).meshed;
    return select(0.0, 1.0 + share, share < 0.0) + abs(share) * vec3f(0.0, select(meshed, round(meshed), IS_CASTING), 1.0);
}

fn is_stippled_out(pixel: vec2f, kept: vec2f) -> bool {
    let noise = stipple_at(pixel + 37.0);
    return noise < kept.x || noise >= kept.y;
}
