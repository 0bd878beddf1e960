// Moves the ice by one pass of its flux, and applies snowfall, melt, calving and the outflow over the map's edges.

#import glaciers/model

@group(0) @binding(auto) var block_lines: texture_2d<f32>;

const MAX_THICKNESS = 5000.0;
// Floating ice thins in a year by this fraction of the water's depth.
const CALVING_RATE = 0.3;
// The slope of the ice's surface beyond an open edge.
const OUTFLOW_SLOPE = 0.08;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let block = vec2i(id.xy);
    if !on_film(block) {
        return;
    }
    var layer = transported(block);
    let balance = surface_balance(layer.bed + layer.thickness - textureLoad(block_lines, block, 0).x);
    let depth = max(glacier.sea_level - layer.bed, 0.0);
    let calving = select(0.0, CALVING_RATE * depth, RELATIVE_DENSITY * layer.thickness < depth);
    let is_outlet = glacier.has_open_edges != 0u && !(on_film(block - 1) && on_film(block + 1));
    let outflow = f32(is_outlet) * OUTFLOW_SLOPE * ice_diffusivity(layer.thickness, OUTFLOW_SLOPE) / film_grid.cell.x;
    // Ice that breaks off or leaves the map takes its debris along.
    let lost = min(calving * film_grid.dt + min(outflow * film_grid.dt, 0.25 * layer.thickness), layer.thickness);
    layer.tracer *= 1.0 - lost / max(layer.thickness, 1e-6);
    let thickness = clamp(layer.thickness - lost + balance * film_grid.dt, 0.0, max(MAX_THICKNESS, layer.thickness));
    store_film(block, Film(thickness, layer.bed, layer.tracer, layer.tally + (thickness - layer.thickness)));
}
