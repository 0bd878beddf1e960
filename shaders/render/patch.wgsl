// The vertices of the ground's patches. `render/patches.rs` chooses the patches.

#import render/beyond
#import render/outcrops
#import render/relief

const QUADS = 16u;

struct Patch {
    corner: vec2f,
    stride: f32,
    range: f32,
}

@group(0) @binding(auto) var<storage> patches: array<Patch>;

// Where the mesh stops, in cells.
fn last_cell() -> vec2f {
    return select(vec2f(grid.size - 1), vec2f(1e30), HAS_HORIZON);
}

fn patch_vertex(tile: Patch, lattice: vec2u) -> vec3f {
    let fine = tile.corner + vec2f(lattice) * tile.stride;
    let away = length(vec3f((min(fine, last_cell()) + 0.5) * grid.cell - view.eye.xz, view.lift));
    // Odd vertices slide onto even ones. Those past the map stay on its border.
    let morph = saturate(4.0 * away / tile.range - 3.0);
    let slid = fine - vec2f(lattice & vec2u(1u)) * tile.stride * morph;
    let metres = (select(slid, last_cell(), fine >= last_cell()) + 0.5) * grid.cell;
    let shown = spot_at(metres).metres;
    let height = surface_height(shown) - broken_away(metres, shown);
    return vec3f(metres.x, height, metres.y);
}
