// Noises that say how the rock differs from place to place: its hardness, its talus angle, the
// relief of its crags in metres, and how weak its province is. They are in world metres, so a finer
// level only adds octaves.

#import carve/patches

// The largest lattice in metres of all, unless the map is far wider, and of the crags.
const REGIONS = 6400.0;
const CRAGS = 400.0;

@group(0) @binding(auto) var grain: texture_storage_2d<rgba32float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !is_cell(cell) {
        return;
    }
    var sum = vec4f(0.0);
    var stream = 0u;
    let largest = REGIONS * exp2(max(floor(log2(max(law.extent.x, law.extent.y) / (4.0 * REGIONS))), 0.0));
    for (var size = largest; size > 2.2 * level.cell.x && stream < 32u; size *= 0.5) {
        let noise = patches(position(cell), size, stream);
        let crags = select(0.0, 0.03 * CRAGS * pow(size / CRAGS, 0.8), size <= CRAGS);
        let province = min(2.0 * size / largest, 1.0);
        sum += noise.xyyy * vec4f(pow(size / largest, 0.2), 0.6, crags, -province);
        stream += 2u;
    }
    textureStore(grain, cell, sum);
}
