// All filter between texels and between levels.

@group(0) @binding(auto) var linear: sampler;
@group(0) @binding(auto) var tiling: sampler;
// The share of a depth texture that is no nearer than a point.
@group(0) @binding(auto) var nearer: sampler_comparison;
