// Joins `radix` stretches end to end.

#import carve/leaps

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !is_cell(cell) {
        return;
    }
    var whole = stretch_at(steps, packed(cell));
    for (var count = 1u; count < level.radix; count++) {
        whole = join(whole, stretch_at(steps, whole.end));
    }
    store_stretch(cell, whole);
}
