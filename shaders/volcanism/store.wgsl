// Stores the lava after a step, and the change of the ground that it makes.

#import fields/ground
#import fields/landforms
#import volcanism/model

// As `volcanism/load` writes it.
@group(0) @binding(auto) var sources: texture_2d<f32>;
@group(0) @binding(auto) var lava_next: texture_storage_2d<rgba32float, write>;
@group(0) @binding(auto) var lava_flux: texture_storage_2d<rg32float, write>;
// The rise of the ground and of its soil.
@group(0) @binding(auto) var scratch: texture_storage_2d<rg32float, write>;

// The metres of lava or tephra that hide the ground under them.
const FULL_COVER = 1.5;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let before = lava_at(cell);
    let layer = film_at(cell);
    let tephra = textureLoad(sources, cell, 0).y;
    let covered = saturate(layer.thickness / FULL_COVER);
    let freshness = max(before.freshness - volcano.weathering + (abs(tephra) + layer.tally) / FULL_COVER, covered);
    let rock = max(before.rock + layer.tally + tephra, 0.0);
    textureStore(lava_next, cell, vec4f(layer.thickness, saturate(concentration(layer)), rock, saturate(freshness)));
    textureStore(lava_flux, cell, textureLoad(film_flux, cell, 0));
    // Lava buries the soil, and tephra is loose.
    let rise = (layer.thickness - before.molten) + layer.tally + tephra;
    textureStore(scratch, cell, vec4f(rise, tephra - covered * ground_at(cell).soil, 0.0, 0.0));
}
