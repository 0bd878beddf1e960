// Finds each block's sliding speed, adds the debris that it quarries, and releases the debris of thin ice as moraine.

#import fields/mass_balance
#import fields/stores
#import glaciers/model

@group(0) @binding(auto) var erodibility: texture_2d<f32>;
@group(0) @binding(auto) var block_lines: texture_2d<f32>;
// x: the sliding speed in metres a year. y: the metres of moraine that are laid down in this step.
@group(0) @binding(auto) var basal: texture_storage_2d<rgba32float, write>;

// Melting ice drops its debris as it thins from the second of these metres to the first.
const MARGIN_THICKNESS = vec2f(3.0, 25.0);

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let block = vec2i(id.xy);
    if !on_film(block) {
        return;
    }
    var layer = film_at(block);
    // The mean over the ice nearby stands in for the drag between its fast middle and its slow sides.
    var flux = 0.0;
    var thickness = 0.0;
    for (var index = 0; index < 25; index++) {
        let offset = vec2i(index % 5, index / 5) - 2;
        let weight = exp(-0.25 * f32(dot(offset, offset)));
        let near = film_at(block + offset).thickness;
        let sliding_share = glacier.sliding / max(glacier.sliding + glacier.deformation * near * near, 1e-20);
        flux += weight * sliding_share * length(centre_flux(block + offset));
        thickness += weight * near;
    }
    let speed = flux / max(thickness, 1.0);
    let quarried = load_clamped(erodibility, block * glacier.block).x * speed * glacier.years;
    layer.tracer += glacier.moraines * quarried * smoothstep(MARGIN_THICKNESS.x, MARGIN_THICKNESS.y, layer.thickness);
    let is_melting = layer.bed + layer.thickness < textureLoad(block_lines, block, 0).x;
    let moraine = f32(is_melting) * layer.tracer
        * (1.0 - smoothstep(MARGIN_THICKNESS.x, MARGIN_THICKNESS.y, layer.thickness));
    layer.tracer -= moraine;
    store_film(block, layer);
    textureStore(basal, block, vec4f(speed, moraine, 0.0, 0.0));

    let gained = RELATIVE_DENSITY * layer.tally * f32(glacier.block * glacier.block);
    record_flux(select(WATER_REMOVED, WATER_ADDED, gained > 0.0), abs(gained), block, glacier.number);
}
