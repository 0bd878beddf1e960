// Rock that is rougher than the grid.

#import render/cover
#import render/patterns

// How far dry rock is broken away under the smooth surface, which gives ridges a ragged skyline.
// It only ever cuts, so the eye stays clear of it. Its blur follows the distance alone, so patches agree on it.
fn broken_away(metres: vec2f, shown: vec2f) -> f32 {
    if !IS_DETAILED || IS_ANNOTATED {
        return 0.0;
    }
    let blur = max(0.004 * length(vec3f(metres - view.eye.xz, view.lift)), 0.15 * grid.cell.x);
    let rock = smoothstep(0.3, 0.9, blended(palette.earths, weights_at(shown, 0.0)).x) * (1.0 - sample_map(wetness, shown, 0.0).w);
    let depth = 9.0 * (0.6 - pattern(CRAGS, metres, 229.0, blur).x) + 3.0 * (0.6 - pattern(CRAGS, metres, 31.0, blur).x);
    return rock * max(depth, 0.0) * min(grid.cell.x / 8.0, 1.0);
}
