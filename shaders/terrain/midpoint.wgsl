// Midpoint displacement on equilateral triangles (Fournier, Fussell and Carpenter 1982). Offsets shrink by 2^(−H) at
// each level, for the Hurst exponent H. A vertex's offset is a hash of its position, so each cell descends
// independently through the triangles that contain it.

// Mesa 22 compiles a loop over a uniform again at each dispatch, and never frees it.
#stored generator
#import terrain/generator

// The height of an equilateral triangle with sides of 1.
const ROW_HEIGHT = 0.8660254;

// Returns a vertex's random offset, from -0.5 to 0.5. Lattice coordinates run along a row, and along the side at 60° to
// it. `period` is the triangles across and the rows down a tiling map at level 0.
fn offset_at(vertex: vec2i, level: u32, period: vec2i) -> f32 {
    var place = vertex;
    if generator.tiles != 0u {
        let whole = period << vec2u(level);
        let laps = vertex.y / whole.y;
        // Each row is shifted by half a step, so wrapping down the map also shifts along it. The last term keeps the
        // sum positive.
        let along = vertex.x + laps * whole.y / 2 + whole.x * period.y;
        place = vec2i(along % whole.x, vertex.y % whole.y);
    }
    return unit_float(hash_cell(place, stream_seed(level))) - 0.5;
}

// Returns the unitless height at a point.
fn displaced(sample: SamplePoint) -> f32 {
    let size = generator.feature_size;
    // A tiling map holds a whole number of triangles across, and an even number of rows.
    let period = periods(size * vec2f(1.0, 2.0 * ROW_HEIGHT)) * vec2f(1.0, 2.0);
    let untiled = rotate(sample.map_pos / size, 6.2831853 * unit_float(stream_seed(103u))) / vec2f(1.0, ROW_HEIGHT);
    let rows = select(untiled, fract(sample.map_pos / generator.extent) * period, generator.tiles != 0u);
    let point = vec2f(rows.x - 0.5 * rows.y, rows.y);

    // A new vertex starts at its parents' mean, so the surface is the sum of each level's offsets, interpolated
    // linearly over that level's triangles.
    var sum = 0.0;
    for (var level = 0u; f32(level) < generator.octaves + 1.0; level++) {
        let scaled = point * exp2(f32(level));
        let corner = vec2i(floor(scaled));
        let within = fract(scaled);
        let is_far = within.x + within.y > 1.0;
        let vertices = array(corner + vec2i(1, 0), corner + vec2i(0, 1), corner + i32(is_far));
        let barycentrics = select(within, 1.0 - within.yx, is_far);
        let offsets = vec3f(
            new_offset(vertices[0], level, vec2i(period)),
            new_offset(vertices[1], level, vec2i(period)),
            new_offset(vertices[2], level, vec2i(period)),
        );
        let fade = saturate(generator.octaves + 1.0 - f32(level));
        sum += dot(offsets, vec3f(barycentrics, 1.0 - barycentrics.x - barycentrics.y))
            * exp2(-sample.hurst * f32(level)) * fade;
    }
    return sum;
}

// Returns a vertex's offset at a level, which is zero for a vertex that an earlier level made.
fn new_offset(vertex: vec2i, level: u32, period: vec2i) -> f32 {
    return select(0.0, offset_at(vertex, level, period), level == 0u || ((vertex.x | vertex.y) & 1) != 0);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id.xy);
    if is_cell(cell) {
        textureStore(heights, cell, vec4f(displaced(sample_point(cell))));
    }
}
