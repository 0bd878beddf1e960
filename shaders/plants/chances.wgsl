// The chance that a seed of one species takes, in each cell.

#import plants/site

struct Sown {
    species: u32,
}

@group(0) @binding(auto) var<uniform> sown: Sown;
@group(0) @binding(auto) var chances: texture_storage_2d<r32float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if on_map(vec2i(id.xy)) {
        textureStore(chances, id.xy, vec4f(site_at((vec2f(id.xy) + 0.5) * grid.cell, sown.species).chance));
    }
}
