// Moves the lava by one pass of its flux, adds what wells up, cools it, and turns cold lava to rock.

#import volcanism/model

// As `volcanism/load` writes it.
@group(0) @binding(auto) var sources: texture_2d<f32>;

// Lava sets at this heat, which is e⁻².
const SOLIDUS = 0.135;
// The thickness in metres that `volcanism.cooling_time` is given for.
const USUAL_THICKNESS = 5.0;
// The sea cools lava this many times as fast as air.
const QUENCHING = 8.0;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_film(cell) {
        return;
    }
    var layer = transported(cell);
    let quenching = select(1.0, QUENCHING, layer.bed < volcano.sea_level);
    layer.tracer *= exp(-2.0 * volcano.cooling * quenching * USUAL_THICKNESS / clamp(layer.thickness, 1.0, 15.0));
    let supply = textureLoad(sources, cell, 0).x;
    layer.thickness += supply;
    layer.tracer += supply;
    if concentration(layer) < SOLIDUS {
        layer = Film(0.0, layer.bed + layer.thickness, 0.0, layer.tally + layer.thickness);
    }
    store_film(cell, layer);
}
