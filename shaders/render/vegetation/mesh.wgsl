// Unpacks, animates and projects the vertices of plant meshes.

#import gpu/samplers
#import render/vegetation/deformation

// Flags in a vertex's last byte, above the five bits of its atlas layer.
const IS_LEAF = 0x40u;
const IS_CARD = 0x80u;
// Added to a layer of `imported_atlas`, to tell it from one of `atlas`.
const FIRST_IMPORTED_LAYER = 32.0;

override HAS_IMPORTED_MESHES: bool = false;

@group(0) @binding(auto) var<storage> chunks: array<vec2u>;
// Packed vertices, four to a quad. `PackedVertex` in `render/vegetation/models.rs` gives the layout.
@group(0) @binding(auto) var<storage> vertices: array<vec4u>;
@group(0) @binding(auto) var atlas: texture_2d_array<f32>;
@group(0) @binding(auto) var imported_atlas: texture_2d_array<f32>;
// For each vertex of an imported mesh, its texture coordinates (xy), its layer (z) and 1 (w). For any other, zeros.
@group(0) @binding(auto) var<storage> imported_uvs: array<vec4f>;

// A mesh vertex in world space and clip space.
struct MeshVertex {
    plant: Instance,
    position: vec3f,
    clip: vec4f,
    normal: vec3f,
    // The texture coordinates (xy) and the atlas layer (z).
    uv: vec3f,
    color: vec3f,
    is_leaf: bool,
}

// Unpacks a vertex's model-space position (xyz) and its quad's LOD rank (w).
fn unpack_position(words: vec4u) -> vec4f {
    return vec4f(unpack2x16snorm(words.x), unpack2x16snorm(words.y));
}

// Decodes an octahedral normal.
fn decode_octahedral(folded: vec2f) -> vec3f {
    let y = 1.0 - abs(folded.x) - abs(folded.y);
    let sides = folded - sign(folded) * max(-y, 0.0);
    return normalize(vec3f(sides.x, y, sides.y));
}

// Builds one vertex of the mesh draw, in which each instance is one chunk of quads.
fn mesh_vertex(index: u32, instance: u32) -> MeshVertex {
    // A chunk is the index of its plant (x) and of its first quad (y).
    let chunk = chunks[instance];
    let plant = instances[chunk.x];
    let style = style_of(plant);
    let words = vertices[4u * chunk.y + index];
    let position_and_rank = unpack_position(words);
    // Word z has two bytes of normal and two of texture coordinates. Word w has three of √albedo, and the flags.
    let flags = words.w >> 24u;
    // A quad's rank is the level of detail at which it is drawn in full. It fades in just below that.
    var presence =
        saturate((LOD_FADE_LEAD * style.detail - position_and_rank.w) / ((LOD_FADE_LEAD - 1.0) * style.detail));
    let is_leaf = (flags & IS_LEAF) != 0u;
    if HAS_SEASONS && is_leaf {
        // Leaves open and fall a few at a time. A quad's rank serves as its random turn.
        presence *= saturate(3.0 * season_of(plant).leaves - 2.0 * fract(731.0 * position_and_rank.w));
    }

    let angle = 6.2831853 * style.turn;
    let rotation = mat3x3f(cos(angle), 0.0, -sin(angle), 0.0, 1.0, 0.0, sin(angle), 0.0, cos(angle));
    var local = position_and_rank.xyz;
    if (flags & IS_CARD) != 0u {
        // A card is a textured quad of leaves. It is scaled about its middle, and `index ^ 2u` is its opposite corner.
        let middle = 0.5 * (local + unpack_position(vertices[4u * chunk.y + (index ^ 2u)]).xyz);
        // Each card flutters about its middle. Its rank is different from its neighbours', so it serves as a random
        // phase.
        let flutter = 0.01 * min(view.wind_speed, 8.0) * sin(4.3 * view.time + 9000.0 * position_and_rank.w);
        // A tree's leaf cards shrink away between 3.6 m and 1.8 m from the eye, so that they do not fill the view. A
        // plant scaled to under 3 m keeps them.
        let range = distance(plant.base + plant.size * (rotation * middle), view.eye);
        let clear = select(smoothstep(1.8, 3.6, range), 1.0, IS_SHADOW_PASS || plant.size < 3.0);
        let offset = (local - middle) * style.card_scale * presence * clear;
        local = middle + offset + flutter * cross(offset, vec3f(0.6, 0.5, 0.6));
    }
    var offset = plant.size * (rotation * local) + wind_displacement(plant, plant.size * max(local.y, 0.0));
    offset.y += dot(gradient_under(plant), offset.xz);
    let clip = select(CLIPPED_VERTEX, project_plant_point(plant, offset), presence > 0.0 && style.mesh_fraction > 0.0);

    // A byte of 31 stands for v = 1, so that bark can repeat about eight times along a limb.
    var uv = vec3f(unpack4x8unorm(words.z).zw * vec2f(1.0, 255.0 / 31.0), f32(flags & 31u));
    if HAS_IMPORTED_MESHES {
        let imported = imported_uvs[4u * chunk.y + index];
        uv = select(uv, imported.xyz + vec3f(0.0, 0.0, FIRST_IMPORTED_LAYER), imported.w > 0.0);
    }
    let sqrt_albedo = unpack4x8unorm(words.w).rgb;
    // Bark takes a weaker tint than leaves do.
    var color = sqrt_albedo * sqrt_albedo * select(sqrt(style.tint), style.tint, is_leaf);
    // The foot of a stem is damp and shaded, which seats it on the ground.
    color *= select(mix(0.4, 1.0, saturate(20.0 * local.y)), 1.0, is_leaf || (flags & IS_CARD) != 0u);
    return MeshVertex(
        plant,
        plant.base + offset,
        clip,
        normalize(rotation * decode_octahedral(unpack4x8snorm(words.z).xy) + normal_bias_of(plant)),
        uv,
        color,
        is_leaf,
    );
}

// Samples the leaf and bark atlas: √albedo × coverage (rgb), and coverage (a). `uv.z` is the layer. The mip bias keeps
// leaves sharp.
fn sample_atlas(uv: vec3f) -> vec4f {
    let texel = textureSampleBias(atlas, tiling, uv.xy, i32(uv.z + 0.5), -0.5);
    if !HAS_IMPORTED_MESHES {
        return texel;
    }
    let layer = uv.z + 0.5 - FIRST_IMPORTED_LAYER;
    return select(texel, textureSampleBias(imported_atlas, tiling, uv.xy, i32(max(layer, 0.0)), -0.5), layer > 0.0);
}
