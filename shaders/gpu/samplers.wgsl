// The samplers that any shader can use. All are trilinear; `linear` clamps at the edges, and `tiling` repeats.

@group(0) @binding(auto) var linear: sampler;
@group(0) @binding(auto) var tiling: sampler;
// A comparison sampler for shadow maps: the fraction of the filtered texels that a point is at least as near as.
@group(0) @binding(auto) var shadow_sampler: sampler_comparison;
