// Midpoint displacement on equilateral triangles (Fournier, Fussell and Carpenter 1982). A vertex's
// offset is a hash of its place, so each cell descends alone through the triangles that hold it.

#import terrain/recipe

const ROW_HEIGHT = 0.8660254;

// Lattice coordinates run along a row, and along the side that leans 60° from it.
fn offset_at(vertex: vec2i, level: u32, period: vec2i) -> f32 {
    var place = vertex;
    if recipe.tiles != 0u {
        let whole = period << vec2u(level);
        let laps = vertex.y / whole.y;
        // Rows lean by half a step each, so a lap down the map is also a shift along it.
        // The last term keeps it above zero.
        let along = vertex.x + laps * whole.y / 2 + whole.x * period.y;
        place = vec2i(along % whole.x, vertex.y % whole.y);
    }
    return unit_float(hash_cell(place, seeded(level))) - 0.5;
}

fn displaced(site: Site) -> f32 {
    let size = recipe.feature_size;
    let period = periods(size * vec2f(1.0, 2.0 * ROW_HEIGHT)) * vec2f(1.0, 2.0);
    let free = turned(site.metres / size, 6.2831853 * unit_float(seeded(103u))) / vec2f(1.0, ROW_HEIGHT);
    let rows = select(free, fract(site.metres / recipe.extent) * period, recipe.tiles != 0u);
    let point = vec2f(rows.x - 0.5 * rows.y, rows.y);

    // A new vertex starts at its parents' mean, so the surface is the sum of each level's offsets,
    // spread linearly over that level's triangles.
    var sum = 0.0;
    for (var level = 0u; f32(level) < recipe.octaves + 1.0; level++) {
        let scaled = point * exp2(f32(level));
        let corner = vec2i(floor(scaled));
        let within = fract(scaled);
        let is_far = within.x + within.y > 1.0;
        let vertices = array(corner + vec2i(1, 0), corner + vec2i(0, 1), corner + i32(is_far));
        let shares = select(within, 1.0 - within.yx, is_far);
        let offsets = vec3f(
            new_offset(vertices[0], level, vec2i(period)),
            new_offset(vertices[1], level, vec2i(period)),
            new_offset(vertices[2], level, vec2i(period)),
        );
        let fade = saturate(recipe.octaves + 1.0 - f32(level));
        sum += dot(offsets, vec3f(shares, 1.0 - shares.x - shares.y)) * exp2(-site.hurst * f32(level)) * fade;
    }
    return sum;
}

// A vertex of an earlier level stays where it is.
fn new_offset(vertex: vec2i, level: u32, period: vec2i) -> f32 {
    return select(0.0, offset_at(vertex, level, period), level == 0u || ((vertex.x | vertex.y) & 1) != 0);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id.xy);
    if is_cell(cell) {
        textureStore(heights, cell, vec4f(displaced(site_of(cell))));
    }
}
