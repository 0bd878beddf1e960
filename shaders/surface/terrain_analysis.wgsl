// Samples the terrain analysis of the starting ground, which `src/surface/terrain_analysis.rs` computes.

#import fields/grid
#import gpu/samplers

struct TerrainAnalysis {
    // The drainage area, in m².
    drainage: f32,
    // The topographic wetness index (Beven and Kirkby 1979): about 5 on a hillside, and over 10 on a valley floor.
    wetness: f32,
    // The height of the nearby valley floors, as a fraction of the way from the lowest ground to the highest.
    valley_floor: f32,
}

@group(0) @binding(auto) var terrain_analysis: texture_2d<f32>;

// Samples at metres east and south of the whole map's corner. The texture holds the logarithm of the drainage area.
fn terrain_analysis_at(map_pos: vec2f) -> TerrainAnalysis {
    let texel = textureSampleLevel(terrain_analysis, linear, map_pos / (vec2f(grid.whole_size) * grid.cell), 0.0);
    return TerrainAnalysis(exp(texel.x), texel.y, texel.z);
}
