// Gathers each block's bed, ice and equilibrium line from its cells.

#import fields/ground
#import fields/stores
#import glaciers/model

// `IceColumn` in `src/glaciers/mod.rs`.
@group(0) @binding(auto) var ice_column: texture_2d<f32>;
@group(0) @binding(auto) var equilibrium_line: texture_2d<f32>;
@group(0) @binding(auto) var block_lines: texture_storage_2d<r32float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let block = vec2i(id.xy);
    if !on_film(block) {
        return;
    }
    let first = block * glacier.block;
    let end = min(first + glacier.block, grid.size);
    var amounts = vec2f(0.0);
    var heights = vec2f(0.0);
    for (var row = first.y; row < end.y; row++) {
        for (var column = first.x; column < end.x; column++) {
            let cell = vec2i(column, row);
            amounts += textureLoad(ice_column, cell, 0).xy;
            heights += vec2f(height_at(cell), load_clamped(equilibrium_line, cell).x);
        }
    }
    // A block that overhangs the map spreads its cells' ice over its whole area, which keeps the volume.
    amounts /= f32(glacier.block * glacier.block);
    heights /= f32((end.x - first.x) * (end.y - first.y));
    store_film(block, Film(amounts.x / RELATIVE_DENSITY, heights.x, amounts.y, 0.0));
    textureStore(film_flux_next, block, textureLoad(ice_column, first, 0).zwzw);
    textureStore(block_lines, block, heights.yyyy);
}
