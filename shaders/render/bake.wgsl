// Bakes the ground's unlit albedo and terrain-type weights at the sample points of a game-engine export.

#import fields/ground
#import gpu/srgb
#import render/cover
#import render/cover_texel

// The block of samples that one dispatch bakes.
struct BakeBlock {
    first: vec2u,
    // The distance from one sample to the next, in cells.
    stride: vec2f,
}

@group(0) @binding(auto) var<storage> block: BakeBlock;
@group(0) @binding(auto) var colors: texture_storage_2d<rgba8unorm, write>;
// The weights of the 12 terrain types, four to a texture.
@group(0) @binding(auto) var first_weights_out: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(auto) var middle_weights_out: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(auto) var last_weights_out: texture_storage_2d<rgba8unorm, write>;

// Returns a cell's height (x) and its gradient toward the east and the south (yz).
fn height_and_gradient(cell: vec2i) -> vec3f {
    return vec3f(height_at(cell), gradient_at(nearest_on_map(cell)));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(colors)) {
        return;
    }
    // A sample beyond the map takes the value at its edge.
    let whole_pos = min(vec2f(block.first + id.xy) * block.stride, vec2f(grid.whole_size) - 1.0);
    let grid_pos = whole_pos - vec2f(grid.origin);
    let cell = vec2i(grid_pos);
    let within = grid_pos - vec2f(cell);
    let shape = mix(
        mix(height_and_gradient(cell), height_and_gradient(cell + EAST), within.x),
        mix(height_and_gradient(cell + SOUTH), height_and_gradient(cell + 1), within.x),
        within.y,
    );
    let map_pos = (grid_pos + 0.5) * grid.cell;
    let footprint = block.stride.x * grid.cell.x;

    // The empty canopy sample leaves out trees.
    let place = (whole_pos + 0.5) * grid.cell;
    let position = vec3f(place.x, shape.x, place.y);
    let bare = material_at(position, map_pos, shape.yz, length(shape.yz), footprint, CanopySample());
    let cover = mix(
        mix(cover_texel(cell), cover_texel(cell + EAST), within.x),
        mix(cover_texel(cell + SOUTH), cover_texel(cell + 1), within.x),
        within.y,
    );
    let albedo = with_cover(bare, unpack_cover(cover), position, shape.yz, footprint).albedo;
    textureStore(colors, id.xy, vec4f(linear_to_srgb(albedo), 1.0));
    let weights = weights_at(map_pos, footprint);
    textureStore(first_weights_out, id.xy, weights[0]);
    textureStore(middle_weights_out, id.xy, weights[1]);
    textureStore(last_weights_out, id.xy, weights[2]);
}
