// Derives the filterable map of the ice and the lava.

#import fields/grid
#import gpu/rectangle
#import render/cover_texel

@group(0) @binding(auto) var cover_out: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(rectangle_corner.texel + id.xy);
    if on_map(cell) {
        textureStore(cover_out, cell, cover_texel(cell));
    }
}
