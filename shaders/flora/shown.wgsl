// A plant that can be seen, as the lists hold it.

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
    // Bytes of `Looks`, and of what `flora/dress` adds.
    looks: vec4u,
    // Pairs of the veil's glow and the beam, and then half of the model's outline.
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

// Its widest radius and its height, in metres.
fn outline_of(plant: Shown) -> vec2f {
    return plant.size * 2.0 * unpack2x16unorm(plant.light.w);
}
