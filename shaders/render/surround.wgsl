// The terrain beyond the map, when the picture has a horizon: patches of the map on a warped lattice, as
// `src/terrain/horizon.rs` quilts them.

#import fields/grid
#import render/view

// How far the terrain continues beyond the map, in map widths. It must match `HORIZON` in `render/patches.rs`.
const HORIZON = 2.5;
// The lattice's steps along the map's longer side, and beyond each of its sides.
const HORIZON_STEPS = 5;
const HORIZON_HALO = 14;
const HORIZON_SIDE = HORIZON_STEPS + 2 * HORIZON_HALO + 1;

// For each node of the lattice, the point of the map that it shows (xy), and -1 for each axis that is mirrored (zw).
@group(0) @binding(auto) var<storage> horizon_patches: array<vec4f>;

// The point of the map that is shown at some world position.
struct MapPoint {
    // The position on the map, in metres.
    map_pos: vec2f,
    // Each component is -1 where that axis is mirrored, and otherwise 1.
    flip: vec2f,
    // How far the world position lies outside the map, in map widths.
    outside: f32,
}

// Returns the distances between the centres of the map's outer cells.
fn mesh_span() -> vec2f {
    return map_extent() - grid.cell;
}

fn mesh_width() -> f32 {
    return max(mesh_span().x, mesh_span().y);
}

// Returns how far a horizontal world position lies outside the map, in map widths.
fn distance_outside(world_pos: vec2f) -> f32 {
    return distance(world_pos, clamp(world_pos, 0.5 * grid.cell, 0.5 * grid.cell + mesh_span())) / mesh_width();
}

// Returns a position in steps of the lattice. A sum of sines, which fades in beyond the edge, bends the lattice.
fn horizon_place(world_pos: vec2f, outside: f32) -> vec2f {
    let phase = world_pos.yx / mesh_width();
    let warp = 0.07 * sin(5.0 * phase + 2.0 * phase.yx + 1.0) + 0.025 * sin(13.0 * phase - 4.0 * phase.yx);
    return f32(HORIZON_STEPS) * ((world_pos - 0.5 * grid.cell) / mesh_width() + warp * outside / (outside + 0.1));
}

// Returns the point of the map that one node shows at a `place` in the lattice.
fn horizon_point(node: vec2f, place: vec2f, outside: f32) -> MapPoint {
    let index = clamp(vec2i(node) + HORIZON_HALO, vec2i(0), vec2i(HORIZON_SIDE - 1));
    let shown = horizon_patches[index.y * HORIZON_SIDE + index.x];
    let tiles = (shown.xy + shown.zw * (place - node) * mesh_width() / f32(HORIZON_STEPS)) / mesh_span();
    // This is a sawtooth, whose absolute value mirrors the map at its edges.
    let folded = tiles - 2.0 * floor(0.5 * tiles + 0.5);
    let flip = select(shown.zw, -shown.zw, folded < vec2f(0.0));
    return MapPoint(0.5 * grid.cell + abs(folded) * mesh_span(), flip, outside);
}

// Maps a horizontal world position in metres onto the map. Beyond it that is by the nearest node, with ragged borders.
fn map_point_at(world_pos: vec2f) -> MapPoint {
    let outside = distance_outside(world_pos);
    if !HAS_HORIZON || outside == 0.0 {
        return MapPoint(world_pos, vec2f(1.0), outside);
    }
    let place = horizon_place(world_pos, outside);
    let ragged = 0.07 * sin(17.0 * place.yx + 9.0 * place) + 0.03 * sin(47.0 * place.yx - 31.0 * place);
    return horizon_point(floor(place + ragged + 0.5), place, outside);
}
