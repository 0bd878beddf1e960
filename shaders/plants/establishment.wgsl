// The probability that a seed of one species establishes in each cell, and its fitness there.

#import plants/site

struct SownSpecies {
    // The species' index.
    species: u32,
}

@group(0) @binding(auto) var<uniform> sown: SownSpecies;
@group(0) @binding(auto) var sites: texture_storage_2d<rg32float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if on_map(vec2i(id.xy)) {
        let site = site_at((vec2f(id.xy) + 0.5) * grid.cell, sown.species);
        textureStore(sites, id.xy, vec4f(site.probability, site.fitness, 0.0, 0.0));
    }
}
