// Each river cuts a bed in its own sediment. Coarse cells cannot show that, so on a plain they get the trench between its terraces.

#import carve/cover
#import carve/sediment

fn largest_river(cell: vec2i, offset: vec2i) -> f32 {
    let turned = vec2i(-offset.y, offset.x);
    let along = max(river_size(nearest(cell + offset)), river_size(nearest(cell - offset)));
    return max(along, max(river_size(nearest(cell + turned)), river_size(nearest(cell - turned))));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if is_cell(cell) {
        let sizes = vec3f(river_size(cell), largest_river(cell, vec2i(1, 0)), largest_river(cell, vec2i(1, 1)));
        let shares = vec3f(1.0, 0.6, 0.35) * pow(min(sizes, vec3f(30.0)), vec3f(0.3));
        let sides = min(vec2f(cover_at(cell + vec2i(2, 0)).y, cover_at(cell + vec2i(0, 2)).y), vec2f(cover_at(cell - vec2i(2, 0)).y, cover_at(cell - vec2i(0, 2)).y));
        let is_plain = 0.5 * (sides.x + sides.y);
        let depth = clamp(0.13 * level.cell.x * is_plain * is_plain, 0.07 * law.deposits, law.deposits) * max(shares.x, max(shares.y, shares.z));
        // A cell wider than the trench has only its share.
        let share = min(80.0 / level.cell.x, 1.0);
        let now = ground_at(cell);
        store_covered(cell, now - min(depth * share * share, 0.7 * (now - textureLoad(unburied, cell, 0).x)));
    }
}
