// Moves the sand that slips.

#import dunes/model

// As `dunes/slip` writes it.
@group(0) @binding(auto) var scratch: texture_2d<f32>;

// What a cell sends east and south, or nothing beyond an edge that does not wrap.
fn sent_by(cell: vec2i) -> vec2f {
    return textureLoad(scratch, source_cell(cell), 0).xy * f32(WRAPS || on_map(cell));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if on_map(cell) {
        let here = textureLoad(layers, cell, 0);
        let received = vec2f(sent_by(cell - dune.stride * EAST).x, sent_by(cell - dune.stride * SOUTH).y);
        let net = received - sent_by(cell);
        textureStore(layers_next, cell, vec4f(here.x + (net.x + net.y), here.y, 0.0, 0.0));
    }
}
