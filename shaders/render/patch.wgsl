// The vertices of the ground's CDLOD patches (Strugar 2009). `render/patches.rs` selects the patches.

#import render/horizon
#import render/outcrops
#import render/waves

// The number of quads along a patch's side.
const QUADS = 16u;

// One square patch of the ground's mesh.
struct Patch {
    // The north-west corner, in cells.
    corner: vec2f,
    // The side of a quad, in cells.
    stride: f32,
    // The distance in metres at which the patch has fully morphed into its parent.
    range: f32,
}

@group(0) @binding(auto) var<storage> patches: array<Patch>;

// Returns the cell at which the mesh ends. With a horizon it does not end.
fn last_cell() -> vec2f {
    return select(vec2f(grid.size - 1), vec2f(1e30), HAS_HORIZON);
}

struct PatchVertex {
    position: vec3f,
    // As in `Outcrop`.
    ledges: f32,
}

// Returns a patch's vertex, geomorphed toward the next coarser level. `lattice` is its column and row there.
fn patch_vertex(tile: Patch, lattice: vec2u) -> PatchVertex {
    let fine = tile.corner + vec2f(lattice) * tile.stride;
    let lod_distance = length(vec3f((min(fine, last_cell()) + 0.5) * grid.cell - view.eye.xz, view.lod_height));
    // Over the last quarter of the patch's range, odd vertices slide onto even ones. Those past the map stay on its
    // border.
    let morph = saturate(4.0 * lod_distance / tile.range - 3.0);
    let morphed = fine - vec2f(lattice & vec2u(1u)) * tile.stride * morph;
    let world_pos = (select(morphed, last_cell(), fine >= last_cell()) + 0.5) * grid.cell;
    let mapped = map_point_at(world_pos);
    let outcrop = outcrop_at(world_pos, mapped);
    let height = surface_height(mapped.map_pos) + horizon_lift(world_pos, mapped) + wave_lift(world_pos, mapped);
    let undisplaced = vec3f(world_pos.x, height, world_pos.y);
    return PatchVertex(displaced(undisplaced, outcrop), outcrop.ledges);
}
