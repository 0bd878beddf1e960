// Scatters one size class of one kind of debris. Each thread tests a site of a jittered lattice against the kind's
// rule, and appends a piece if one lies there. The lattice is fixed to the map, so a picture and an export agree.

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
    // The index of the choice of `on`: any ground, bare ground, scree or forest.
    bed: u32,
    moss: f32,
    // How far a piece takes the colour of any rock that it lies on.
    rock_share: f32,
}

@group(0) @binding(auto) var<storage> lattice: DebrisLattice;
// For each kind, its rule and its largest size over its greatest. A layer holds two kinds.
@group(0) @binding(auto) var debris_rules: texture_2d_array<f32>;
@group(0) @binding(auto) var<storage, read_write> pieces: array<Piece>;
@group(0) @binding(auto) var<storage, read_write> piece_counts: PieceCounts;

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

    let two_kinds = textureSampleLevel(debris_rules, linear, map_pos / map_extent(), lattice.kind / 2u, 0.0);
    let rule = select(two_kinds.xy, two_kinds.zw, lattice.kind % 2u == 1u);
    let weights = weights_tap(map_pos, FULL_DETAIL);
    let trees = blend_types(palette.colors, weights).a;
    let earth = blend_types(palette.earth_materials, weights);
    let bare = smoothstep(0.1, 0.6, 1.0 - earth[GRASS]);
    let bed = vec4f(1.0, bare, smoothstep(0.15, 0.7, earth[SCREE]), trees)[lattice.bed];
    let size = mix(lattice.sizes.x, lattice.sizes.y, random.z);
    if unit_float(hash(~bits)) >= rule.x * bed || size > 1.0001 * rule.y * lattice.greatest {
        return;
    }

    let index = atomicAdd(&piece_counts.placed, 1u);
    if index < arrayLength(&pieces) {
        var piece = Piece();
        piece.position = vec3f(map_pos.x, 0.0, map_pos.y);
        piece.size = size * (1.0 - smoothstep(0.75, 1.0, range));
        piece.turn = 6.2831853 * random.w;
        piece.model = lattice.kind | ((hash(bits + 2u) % lattice.variants) << 16u);
        let under = type_colors(weights);
        let own = mix(lattice.color, lattice.tint, looks.x);
        let color = mix(own, mix(under.color, under.tint, looks.x), lattice.rock_share * earth[ROCK])
            * (0.75 + 0.5 * looks.y);
        piece.color = pack4x8unorm(vec4f(sqrt(0.5 * color), lattice.moss * trees * (0.4 + 0.6 * looks.z)));
        piece.cover = pack4x8unorm(vec4f(blend_types(palette.drift_materials, weights)[SNOW], 0.0, 0.0, 0.0));
        pieces[index] = piece;
    }
}
