// Each cell's step, for a surface that covers the ground and falls all the way to the mouth.

#import carve/flow
#import carve/leaps

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if is_cell(cell) {
        let receiver = receiver_of(cell);
        // Over a lake it is a faint copy of the bed, so that flow there still follows the ground.
        let fall = LEAST_FALL + rise_ticks(0.01 * max(ground_at(cell) - ground_at(receiver), 0.0));
        let here = given_at(cell);
        let height = select(ground_at(cell), here.start, is_outlet(here));
        store_stretch(cell, Stretch(packed(receiver), 0.0, select(fall, 0u, all(receiver == cell)), ticks(height)));
    }
}
