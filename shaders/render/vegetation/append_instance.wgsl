// Frustum culling and level of detail (LOD): appends a plant to the draw lists, as an impostor or a mesh by its size on
// screen.

#import render/frustum
#import render/vegetation/instance
#import render/vegetation/model

// Sizes in pixels. An impostor cross-fades to a mesh over this range, and the mesh is complete at `FULL_DETAIL_PIXELS`.
const MESH_FADE_PIXELS = vec2f(68.0, 88.0);
const FULL_DETAIL_PIXELS = 400.0;
// A leafless plant takes the detail of one this many times as large.
const BARE_DETAIL = 4.0;
// Over this range of sizes in pixels, a plant shrinks away and the canopy map's colour takes over.
const CULL_FADE_PIXELS = vec2f(0.9, 1.8);

// The settings of one culling pass.
struct LodParams {
    // Multiplies a plant's size in pixels when its LOD is chosen.
    detail: f32,
    // The fraction of a year since the ecosystem last stepped.
    years: f32,
}

@group(0) @binding(auto) var<storage> lod: LodParams;
@group(0) @binding(auto) var<storage, read_write> instances: array<Instance>;
// Each mesh chunk to draw: an index into `instances`, and the first of its `CHUNK` quads.
@group(0) @binding(auto) var<storage, read_write> chunks: array<vec2u>;
// The numbers of instances and of chunks, laid out as `Counts`.
@group(0) @binding(auto) var<storage, read_write> counts: array<atomic<u32>, 2>;

// Appends `count` mesh chunks for an instance, and returns whether they all fitted. A chunk is `CHUNK` consecutive
// quads of a mesh, and `first` is the mesh's first quad.
fn append_chunks(instance: u32, first: u32, count: u32) -> bool {
    let start = atomicAdd(&counts[1], count);
    let fits = start + count <= arrayLength(&chunks);
    for (var index = 0u; index < count && start + index < arrayLength(&chunks); index++) {
        chunks[start + index] = vec2u(instance, first + index * CHUNK);
    }
    return fits;
}

// Appends a plant if it is visible. `base` is the foot of its stem, whose height may be wrong by `margin` metres, and
// `height` is in metres. `turn` is its rotation in turns, and `foliage` scales its leaf cards (textured quads of
// leaves). The size of `opacity` is the fraction of its pixels that are drawn. A negative one takes them from the other
// end of the dither pattern, so that two models can cross-fade. Only ground cover keeps the ground's `gradient`.
fn append_instance(
    base: vec3f,
    margin: f32,
    height: f32,
    model: u32,
    turn: f32,
    tint: vec3f,
    foliage: f32,
    opacity: f32,
    season: InstanceSeason,
    gradient: vec2f,
) {
    // The model's greatest radius (x) and its height (y).
    let bounds = models[model].bounds;
    let size = height / bounds.y;
    let centre = base + vec3f(0.0, 0.5 * height, 0.0);
    // A squat plant is measured by 0.8 of its width instead of its height. A shadow pass is orthographic, and there
    // `output_pixel_angle` is a texel's width in metres.
    let pixels = size * max(bounds.y, 1.6 * bounds.x)
        / (view.output_pixel_angle * select(distance(centre, view.eye), 1.0, IS_SHADOW_PASS));
    // The bounding sphere holds the model's radius and half its height, each with some slack.
    if pixels <= CULL_FADE_PIXELS.x || !is_in_frustum(centre, margin + size * length(bounds * vec2f(1.1, 0.6))) {
        return;
    }
    let instance = atomicAdd(&counts[0], 1u);
    if instance >= arrayLength(&instances) {
        return;
    }
    // A bare tree has no leaves to stand in for the twigs that a low detail drops, so it keeps more of them.
    let detail = min(mix(BARE_DETAIL, 1.0, season.leaves) * lod.detail * pixels / FULL_DETAIL_PIXELS, 1.0);
    // A herb's blades are too fine for an impostor and its mesh is small, so it switches to the mesh sooner.
    // `chunks[15]` is the number of 64-quad chunks in the whole mesh.
    let mesh_bias = select(1.0, 2.2, models[model].chunks[15] <= 4u);
    // If the list of chunks is full, the plant falls back to its impostor.
    var mesh_fraction = smoothstep(MESH_FADE_PIXELS.x, MESH_FADE_PIXELS.y, mesh_bias * lod.detail * pixels);
    if mesh_fraction > 0.0 {
        // The quads are sorted by the detail at which they appear, and entry i of `chunks` covers details up to (i + 1)
        // / 16. `LOD_FADE_LEAD` takes in the quads that are still fading in.
        mesh_fraction *= f32(
            append_chunks(
                instance,
                models[model].first,
                models[model].chunks[min(u32(16.0 * LOD_FADE_LEAD * detail), 15u)],
            ),
        );
    }
    // A lower detail drops leaf cards, so those that remain grow to cover about the same area: their sides by nearly
    // the inverse square root of the fraction kept. `last_card_rank` is the detail at which all are drawn.
    let card_scale = foliage * pow(clamp(detail / models[model].last_card_rank, 0.05, 1.0), -0.48);
    let style = pack_style(InstanceStyle(model, turn, mesh_fraction, detail, tint, card_scale));
    let season_or_gradient =
        select(pack_season(season), pack_bfloat16_pair(gradient.x, gradient.y), model < GROUND_COVER_MODELS);
    instances[instance] = Instance(
        base,
        size * smoothstep(CULL_FADE_PIXELS.x, CULL_FADE_PIXELS.y, pixels),
        vec4u(style, 0u, 0u),
        vec4u(0u, 0u, season_or_gradient, pack_bounds_and_opacity(bounds, opacity)),
    );
}
