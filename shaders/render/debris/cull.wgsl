// Frustum culling and level of detail (LOD): appends each piece of debris that a view sees to one of its kind's lists.

#import render/debris/piece
#import render/frustum

// The lengths in pixels from which a piece takes each level of detail. It is not drawn under the last.
const LOD_PIXELS = vec4f(170.0, 42.0, 8.0, 1.3);
// Pieces cast shadows at the detail of ones this many times as large.
const SHADOW_DETAIL = 0.4;

@group(0) @binding(auto) var<storage> pieces: array<Piece>;
@group(0) @binding(auto) var<storage> piece_dispatch: vec4u;
@group(0) @binding(auto) var<storage, read_write> piece_counts: PieceCounts;
// Indices into `pieces`.
@group(0) @binding(auto) var<storage, read_write> piece_lists: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= piece_dispatch.w {
        return;
    }
    let position = pieces[id.x].position;
    let size = pieces[id.x].size;
    let kind = pieces[id.x].model & 0xffffu;
    // In a shadow pass `output_pixel_angle` is a texel's width in metres.
    let range = select(select(distance(position, view.eye), view.map_distance, IS_MAP), 1.0, IS_SHADOW_PASS);
    let detail = select(1.0, SHADOW_DETAIL, IS_SHADOW_PASS || !IS_DETAILED);
    let pixels = detail * size / max(view.output_pixel_angle * range, 1e-9);
    if !is_in_frustum(position, size) {
        return;
    }
    let finest = dot(vec4u(vec4f(pixels) < LOD_PIXELS), vec4u(1u));
    for (var lod = finest; lod < LODS; lod++) {
        let slot = atomicAdd(&piece_counts.listed[kind * LODS + lod], 1u);
        if slot < LIST_LENGTHS[lod] {
            piece_lists[list_start(kind, lod) + slot] = id.x;
            break;
        }
    }
}
