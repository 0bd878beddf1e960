// Noises that say how the rock differs from place to place: its hardness, its talus angle, and the
// relief of its crags in metres. They are in world metres, so a finer level only adds octaves.

#import carve/patches

// The largest lattice of each, in metres.
const REGIONS = 6400.0;
const CRAGS = 200.0;

@group(0) @binding(auto) var grain: texture_storage_2d<rgba32float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !is_cell(cell) {
        return;
    }
    var sum = vec3f(0.0);
    var stream = 0u;
    for (var size = REGIONS; size > 1.5 * level.cell.x && stream < 32u; size *= 0.5) {
        let noise = patches(position(cell), size, stream);
        let crags = select(0.0, 0.05 * CRAGS * pow(size / CRAGS, 0.75), size <= CRAGS);
        sum += noise.xyy * vec3f(pow(size / REGIONS, 0.2), 0.6, crags);
        stream += 2u;
    }
    textureStore(grain, cell, vec4f(sum, 0.0));
}
