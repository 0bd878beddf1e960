// Low swells in the sediment, which its rivers then wind between.

#import carve/cover

@group(0) @binding(auto) var grain: texture_2d<f32>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if is_cell(cell) {
        let now = ground_at(cell);
        let most = 0.4 * (now - textureLoad(unburied, cell, 0).x);
        store_covered(cell, now + clamp(0.4 * law.variation * textureLoad(grain, cell, 0).z, -most, most));
    }
}
