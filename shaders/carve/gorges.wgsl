// How far each river has lately cut down into its own valley. `carve/walls` then widens the cut.

#import carve/leaps
#import carve/sediment

@group(0) @binding(auto) var cuts_next: texture_storage_2d<r32float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !is_cell(cell) {
        return;
    }
    let here = given_at(cell);
    let now = ground_at(cell);
    // It fades toward the mouth, so that the river still falls all the way.
    let room = 0.4 * max(now - ground_at(unpacked(whole_river(packed(cell)).end)), 0.0);
    let depth = law.incision * pow(min(river_size(cell), 4.0), 0.5);
    textureStore(cuts_next, cell, vec4f(min(depth, min(room, most_retouched(here, now)))));
}
