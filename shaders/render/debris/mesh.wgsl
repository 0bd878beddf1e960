// Places the vertices of the pieces in one list.

#import gpu/samplers
#import render/debris/batch
#import render/debris/piece
#import render/view

// False for a model that has only colours.
override IS_TEXTURED: bool = false;

struct DebrisVertex {
    position: vec3f,
    // Its layer of `debris_atlas`.
    layer: f32,
    normal: vec3f,
    u: f32,
    color: vec3f,
    v: f32,
}

@group(0) @binding(auto) var<storage> batch: DebrisBatch;
@group(0) @binding(auto) var<storage> debris_draws: array<DebrisDraw>;
@group(0) @binding(auto) var<storage> pieces: array<Piece>;
@group(0) @binding(auto) var<storage> piece_lists: array<u32>;
// The vertices of each of the kind's models in turn.
@group(0) @binding(auto) var<storage> debris_vertices: array<DebrisVertex>;
// √albedo × coverage (rgb), and coverage (a).
@group(0) @binding(auto) var debris_atlas: texture_2d_array<f32>;

struct PieceVertex {
    piece: Piece,
    model: DebrisVertex,
    // The offset from the piece's position, in world space.
    offset: vec3f,
    clip: vec4f,
}

fn piece_vertex(index: u32, instance: u32) -> PieceVertex {
    let listed = debris_draws[batch.kind * LODS + batch.lod].listed;
    let slot = instance * batch.pieces + index / batch.vertices;
    let piece = pieces[piece_lists[list_start(batch.kind, batch.lod) + min(slot, listed - 1u)]];
    let model = debris_vertices[(piece.model >> 16u) * batch.vertices + index % batch.vertices];
    let offset = piece.size * (piece_rotation(piece) * model.position);
    // The spare pieces of the last batch collapse to a point.
    let clip = view.to_clip * vec4f(piece.position - view.eye + offset * f32(slot < listed), 1.0);
    return PieceVertex(piece, model, offset, clip);
}

// Samples a model's texture. `uv.z` is the layer.
fn sample_debris_atlas(uv: vec3f) -> vec4f {
    if !IS_TEXTURED {
        return vec4f(1.0);
    }
    return textureSample(debris_atlas, tiling, uv.xy, i32(uv.z + 0.5));
}
