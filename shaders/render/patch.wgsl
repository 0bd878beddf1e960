// The vertices of the ground's patches. `render/patches.rs` chooses the patches.

#import render/beyond
#import render/cover
#import render/patterns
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

// How far dry rock is broken away under the smooth surface, which gives ridges a ragged skyline.
// It only ever cuts, so the eye stays clear of it. Its blur follows the distance alone, so patches agree on it.
fn broken_away(metres: vec2f, shown: vec2f, away: f32) -> f32 {
    if !IS_DETAILED || IS_ANNOTATED {
        return 0.0;
    }
    let blur = max(0.004 * away, 0.15 * grid.cell.x);
    let rock = smoothstep(0.3, 0.9, blended(palette.earths, weights_at(shown, 0.0)).x) * (1.0 - sample_map(wetness, shown, 0.0).w);
    let depth = 9.0 * (0.6 - pattern(crags, metres, 229.0, blur).x) + 3.0 * (0.6 - pattern(crags, metres, 31.0, blur).x);
    return rock * max(depth, 0.0) * min(grid.cell.x / 8.0, 1.0);
}

fn patch_vertex(tile: Patch, lattice: vec2u) -> vec3f {
    let fine = tile.corner + vec2f(lattice) * tile.stride;
    let away = length(vec3f((min(fine, last_cell()) + 0.5) * grid.cell - view.eye.xz, view.lift));
    // Odd vertices slide onto even ones. Those past the map stay on its border.
    let morph = saturate(4.0 * away / tile.range - 3.0);
    let slid = fine - vec2f(lattice & vec2u(1u)) * tile.stride * morph;
    let metres = (select(slid, last_cell(), fine >= last_cell()) + 0.5) * grid.cell;
    let shown = spot_at(metres).metres;
    let height = surface_height(shown) - broken_away(metres, shown, length(vec3f(metres - view.eye.xz, view.lift)));
    return vec3f(metres.x, height, metres.y);
}
