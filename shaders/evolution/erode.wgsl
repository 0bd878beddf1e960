// Finishes the solution along the rivers, and works out what each cell gives to its river and can take from it.

#import evolution/segments

@group(0) @binding(auto) var raised: texture_2d<i32>;
@group(0) @binding(auto) var filled: texture_2d<i32>;
@group(0) @binding(auto) var areas: texture_2d<f32>;
@group(0) @binding(auto) var hillslopes: texture_2d<f32>;
// x: the metres eroded. y: the fraction of the load that settles. z: the depth of standing water in metres.
// w: the drainage area in cells, and at least 1.
@group(0) @binding(auto) var exchanges: texture_storage_2d<rgba32float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let lowering = bitcast<f32>(extended(cell, MAX_RIVER_CELLS / 16).first);
    let surface = max(textureLoad(filled, cell, 0).x, to_fixed(evolution.sea_level));
    let depth = height_over(surface, textureLoad(raised, cell, 0).x);
    var hillslope = vec2f(0.0, 1.0);
    if !IS_PLAIN {
        hillslope = textureLoad(hillslopes, cell, 0).xy;
    }
    // A lake's bed is cut only once its water has drained.
    let eroded = max(lowering - depth, 0.0) + hillslope.x;
    let cells = max(textureLoad(areas, cell, 0).x / (grid.cell.x * grid.cell.y), 1.0);
    let settling = hillslope.y * evolution.deposition;
    textureStore(exchanges, cell, vec4f(eroded, settling / (cells + settling), max(depth - lowering, 0.0), cells));
}
