// The crowns over each texel of the canopy, summed in integers so that their order does not matter.

// One layer of leaves.
const FULL = 16384.0;
const SUMS = 5;

// The layers times each of the root of the colour, 1, and the root of the size in 64 m.
@group(0) @binding(auto) var<storage, read_write> sums: array<atomic<u32>>;
@group(0) @binding(auto) var roof: texture_storage_2d<rgba8unorm, write>;
