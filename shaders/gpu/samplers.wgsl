// Both filter between texels and between levels.

@group(0) @binding(auto) var linear: sampler;
@group(0) @binding(auto) var tiling: sampler;
