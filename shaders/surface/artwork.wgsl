// The artist's textures and colour ramps, as `src/surface/artwork` uploads them.

const RAMP_STOPS = 64u;

// What one terrain type has.
struct TypeArtwork {
    // The mean albedo of its texture.
    texture_mean: vec3f,
    // Its layer in the two arrays of textures, or -1 if it has none.
    texture_layer: i32,
    // The metres that one tile of its texture covers, across and down.
    tile_size: vec2f,
    // Multiplies the slopes of its normal map.
    bump: f32,
    // Which of the ramps' positions is its own, or -1 if it has no ramp.
    ramp_index: i32,
    // How far noise shifts that position.
    ramp_noise: f32,
    // Row n also has the rank of the nth type with a texture, and of the nth with a ramp, or else the greatest u32.
    textured_rank: u32,
    ramped_rank: u32,
    // Linear colours, at even steps.
    ramp: array<vec4f, 64>,
}

// One for each terrain type, from the highest priority down.
@group(0) @binding(auto) var<storage> type_artwork: array<TypeArtwork>;
// The albedo (rgb) and the height (a).
@group(0) @binding(auto) var texture_colors: texture_2d_array<f32>;
// The tangent-space normal (xy), with y up the image; the roughness (z); and the ambient occlusion (w).
@group(0) @binding(auto) var texture_details: texture_2d_array<f32>;
// The position along each ramp at each cell, from 0 to 1, four to a layer.
@group(0) @binding(auto) var ramp_positions: texture_2d_array<f32>;
// One layer, with premultiplied alpha.
@group(0) @binding(auto) var drape_image: texture_2d_array<f32>;
