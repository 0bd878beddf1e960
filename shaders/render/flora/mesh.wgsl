// The vertices of plants that are drawn from their meshes.

#import gpu/samplers
#import render/flora/stance

// Over a corner's sheet, in its last byte.
const IS_LEAF = 0x40u;
const IS_CARD = 0x80u;

@group(0) @binding(auto) var<storage> chunks: array<vec2u>;
// Four to a quad. `Corner` in `render/flora/models.rs` gives the bytes.
@group(0) @binding(auto) var<storage> corners: array<vec4u>;
@group(0) @binding(auto) var sheets: texture_2d_array<f32>;

struct Corner {
    plant: Shown,
    position: vec3f,
    clip: vec4f,
    normal: vec3f,
    // With the layer of its sheet.
    uv: vec3f,
    color: vec3f,
    is_leaf: bool,
}

// With its rank.
fn place_of(words: vec4u) -> vec4f {
    return vec4f(unpack2x16snorm(words.x), unpack2x16snorm(words.y));
}

fn unfolded(folded: vec2f) -> vec3f {
    let y = 1.0 - abs(folded.x) - abs(folded.y);
    let sides = folded - sign(folded) * max(-y, 0.0);
    return normalize(vec3f(sides.x, y, sides.y));
}

fn corner_at(index: u32, instance: u32) -> Corner {
    let chunk = chunks[instance];
    let plant = shown[chunk.x];
    let looks = looks_of(plant);
    let words = corners[4u * chunk.y + index];
    let place = place_of(words);
    let flags = words.w >> 24u;
    let presence = saturate((EARLY * looks.detail - place.w) / ((EARLY - 1.0) * looks.detail));

    let angle = 6.2831853 * looks.turn;
    let turn = mat3x3f(cos(angle), 0.0, -sin(angle), 0.0, 1.0, 0.0, sin(angle), 0.0, cos(angle));
    var local = place.xyz;
    if (flags & IS_CARD) != 0u {
        let middle = 0.5 * (local + place_of(corners[4u * chunk.y + (index ^ 2u)]).xyz);
        let flutter = 0.01 * min(view.wind.z, 8.0) * sin(4.3 * view.time + 9000.0 * place.w);
        // A tree's sprigs get out of the eye's way.
        let range = distance(plant.foot + plant.size * (turn * middle), view.eye);
        let clear = select(smoothstep(1.8, 3.6, range), 1.0, IS_CASTING || plant.size < 3.0);
        let offset = (local - middle) * looks.growth * presence * clear;
        local = middle + offset + flutter * cross(offset, vec3f(0.6, 0.5, 0.6));
    }
    let offset = plant.size * (turn * local) + swayed(plant, plant.size * max(local.y, 0.0));
    let clip = select(NOWHERE, projected(plant, offset), presence > 0.0 && looks.meshed > 0.0);

    let uv = unpack4x8unorm(words.z).zw * vec2f(1.0, 255.0 / 31.0);
    let root = unpack4x8unorm(words.w).rgb;
    let is_leaf = (flags & IS_LEAF) != 0u;
    let color = root * root * select(sqrt(looks.tint), looks.tint, is_leaf);
    return Corner(plant, plant.foot + offset, clip, turn * unfolded(unpack4x8snorm(words.z).xy), vec3f(uv, f32(flags & 31u)), color, is_leaf);
}

// The root of its light, times its coverage, and that coverage.
fn sheet_at(uv: vec3f) -> vec4f {
    return textureSampleBias(sheets, tiling, uv.xy, i32(uv.z + 0.5), -0.5);
}
