// What the plants are to erosion and to fire. `fields/stores` gives the channels.

#import fields/grid
#import fields/stores

// Without an ecosystem the terrain types' trees are the fuel, and nothing has roots.
override HAS_ECOSYSTEM: bool;

// Turf, against a closed wood.
const GRASS_HOLD = 0.6;
const GRASS_FUEL = 0.7;

@group(0) @binding(auto) var habitat: texture_2d<f32>;
@group(0) @binding(auto) var<storage> roots: array<u32>;
@group(0) @binding(auto) var cover: texture_storage_2d<rgba32float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let ruled = textureLoad(habitat, cell, 0);
    var trees = ruled.x;
    var hold = 0.0;
    if HAS_ECOSYSTEM {
        trees = 1.0 - exp(-f32(roots[cell.y * grid.size.x + cell.x]) / 1500.0);
        hold = (1.0 - (1.0 - trees) * (1.0 - GRASS_HOLD * ruled.y)) * (1.0 - texel_or_only(blaze, cell).y);
    }
    // The floor of a wood burns between its trees too.
    textureStore(cover, cell, vec4f(hold, max(max(trees, GRASS_FUEL * ruled.x), GRASS_FUEL * ruled.y), trees, ruled.z));
}
