// Brings `water_max`, which the surface rules read, up to the peak maps that the water step keeps in its place.

#import fields/grid

@group(0) @binding(auto) var peaks: texture_2d<f32>;
@group(0) @binding(auto) var water_max: texture_storage_2d<r32float, read_write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if on_map(cell) {
        textureStore(water_max, cell, max(textureLoad(water_max, cell), textureLoad(peaks, cell, 0).xxxx));
    }
}
