// Each river cuts a shallow bed in its own sediment.

#import carve/cover
#import carve/sediment

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if is_cell(cell) {
        let now = ground_at(cell);
        let most = 0.5 * (now - textureLoad(unburied, cell, 0).x);
        store_covered(cell, now - min(0.07 * law.deposits * pow(min(river_size(cell), 100.0), 0.4), most));
    }
}
