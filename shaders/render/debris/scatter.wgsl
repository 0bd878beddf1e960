// Scatters one size class of one kind of debris. Each thread tests a site of a jittered lattice against the kind's
// rule, and appends a piece if one lies there. The lattice is fixed to the map, so a picture and an export agree.

#import fields/ground
#import noise/hash
#import render/debris/piece
#import render/terrain_types

// A square of one lattice. Lengths are in metres.
struct DebrisLattice {
    // The two ends of the range of the factor on the model's colours.
    color: vec3f,
    spacing: f32,
    tint: vec3f,
    // Pieces shrink to nothing toward this distance from the eye.
    reach: f32,
    // The square's first site, and its sites along a side.
    first: vec2i,
    side: u32,
    seed: u32,
    // The least and the greatest size in this class, and the greatest of its kind.
    sizes: vec2f,
    greatest: f32,
    // The eye's height over the ground.
    eye_height: f32,
    kind: u32,
    variants: u32,
    // The index of the choice of `on`: any ground, bare ground, scree, forest or rock.
    bed: u32,
    moss: f32,
    // How far a piece takes the colour of any rock that it lies on.
    rock_share: f32,
    // 1 for a crag, and otherwise 0.
    @size(16) is_bedrock: u32,
}

@group(0) @binding(auto) var<storage> lattice: DebrisLattice;
// For each kind, its rule and its largest size over its greatest. A layer holds two kinds.
@group(0) @binding(auto) var debris_rules: texture_2d_array<f32>;
@group(0) @binding(auto) var<storage, read_write> pieces: array<Piece>;
@group(0) @binding(auto) var<storage, read_write> piece_counts: PieceCounts;

// Returns the kind's rule, and its largest size over its greatest.
fn rule_at(map_pos: vec2f) -> vec2f {
    let two_kinds = textureSampleLevel(debris_rules, linear, map_pos / map_extent(), lattice.kind / 2u, 0.0);
    return select(two_kinds.xy, two_kinds.zw, lattice.kind % 2u == 1u);
}

// Returns how far ground with these splat weights is what the kind lies `on`.
fn bed_share(weights: mat3x4f) -> f32 {
    let earth = blend_types(palette.earth_materials, weights);
    var shares = array(
        1.0,
        smoothstep(0.1, 0.6, 1.0 - earth[GRASS]),
        smoothstep(0.15, 0.7, earth[SCREE]),
        blend_types(palette.colors, weights).a,
        smoothstep(0.3, 0.8, earth[ROCK]),
    );
    return shares[lattice.bed];
}

// Returns the lesser of the rule's values at the top and at the foot of a crag.
fn cliff_fit(map_pos: vec2f, size: f32) -> f32 {
    let gradient = gradient_at(vec2i(map_pos / grid.cell));
    let uphill = 0.33 * size * gradient / max(dot(gradient, gradient), 0.5);
    return min(rule_at(map_pos + uphill).x, rule_at(map_pos - uphill).x);
}

struct PieceLook {
    // A factor on the model's colours.
    color: vec3f,
    // These two are from 0 to 1.
    moss: f32,
    snow: f32,
}

fn loose_look(weights: mat3x4f, random: vec3f) -> PieceLook {
    let under = type_colors(weights);
    let own = mix(lattice.color, lattice.tint, random.x);
    let rock_share = lattice.rock_share * blend_types(palette.earth_materials, weights)[ROCK];
    return PieceLook(
        mix(own, mix(under.color, under.tint, random.x), rock_share) * (0.75 + 0.5 * random.y),
        lattice.moss * blend_types(palette.colors, weights).a * (0.4 + 0.6 * random.z),
        blend_types(palette.drift_materials, weights)[SNOW],
    );
}

// A crag has the colour of the rock under it. Its ledges have the turf or the snow of the ground `around` it.
fn bedrock_look(weights: mat3x4f, around: mat3x4f, random: vec3f) -> PieceLook {
    let under = type_colors(weights_among(palette.earth_materials, ROCK, weights));
    let blend = 0.3 + 0.4 * random.x;
    return PieceLook(
        mix(mix(lattice.color, lattice.tint, blend), mix(under.color, under.tint, blend), lattice.rock_share)
            * (0.9 + 0.2 * random.y),
        lattice.moss * saturate(4.0 * type_colors(around).grass),
        saturate(4.0 * blend_types(palette.drift_materials, around)[SNOW]),
    );
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let site = lattice.first + vec2i(id.xy);
    let bits = hash_cell(site, lattice.seed);
    let random = unpack4x8unorm(bits);
    let looks = unpack4x8unorm(hash(bits + 1u));
    let map_pos = (vec2f(site) + random.xy) * lattice.spacing;
    let is_on_mesh = all(map_pos > 0.5 * grid.cell) && all(map_pos < map_extent() - 0.5 * grid.cell);
    // Each piece has its own reach, so the debris thins out without a visible edge.
    let range = length(vec3f(map_pos - view.eye.xz, lattice.eye_height)) / (lattice.reach * (0.6 + 0.4 * looks.w));
    if any(id.xy >= vec2u(lattice.side)) || !is_on_mesh || range >= 1.0 {
        return;
    }

    let size = mix(lattice.sizes.x, lattice.sizes.y, random.z);
    let rule = rule_at(map_pos);
    let weights = weights_tap(map_pos, FULL_DETAIL);
    var chance = rule.x * bed_share(weights);
    if lattice.is_bedrock == 1u && chance > 0.0 {
        // A face that has room for a larger crag takes few small ones, which would look like rubble.
        let larger = f32(2.5 * size < lattice.greatest) * cliff_fit(map_pos, 2.5 * size);
        chance = min(chance, cliff_fit(map_pos, size)) * (1.0 - 0.75 * larger);
        // None may stand out of the map's cut side.
        chance *= f32(all(min(map_pos, map_extent() - map_pos) > vec2f(0.7 * size)));
    }
    if unit_float(hash(~bits)) >= chance || size > 1.0001 * rule.y * lattice.greatest {
        return;
    }

    let index = atomicAdd(&piece_counts.placed, 1u);
    if index < arrayLength(&pieces) {
        var piece = Piece();
        piece.position = vec3f(map_pos.x, 0.0, map_pos.y);
        piece.size = size * (1.0 - smoothstep(0.75, 1.0, range));
        piece.model = lattice.kind | ((hash(bits + 2u) % lattice.variants) << 16u);
        var look = loose_look(weights, looks.xyz);
        if lattice.is_bedrock == 1u {
            look = bedrock_look(weights, weights_tap(map_pos, 3.0 * max(size, grid.cell.x)), looks.xyz);
            // Joints run in about the same two directions over the whole map.
            piece.turn = 1.5707963 * floor(3.99 * random.w) + 0.35 * looks.z;
        } else {
            piece.turn = 6.2831853 * random.w;
            piece.lean.x = 1.0;
        }
        piece.color = pack4x8unorm(vec4f(sqrt(0.5 * look.color), look.moss));
        piece.cover = pack4x8unorm(vec4f(look.snow, 0.0, 0.0, 0.0));
        pieces[index] = piece;
    }
}
