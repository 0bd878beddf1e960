// Counts in the mass balance the water or ground that an undo adds to a field, or takes from it.

#import fields/mass_balance

struct UndoBalance {
    // 1 for each channel that holds a thickness.
    channels: vec4f,
    // The texel of the first cell in `present`.
    corner: vec2i,
    // The columns and rows of cells.
    size: vec2i,
    // The counter of what is added.
    added: u32,
    // The counter of what is removed.
    removed: u32,
    // The width of the ghost cells in `restored`.
    border: i32,
}

@group(0) @binding(auto) var<storage> undo: UndoBalance;
@group(0) @binding(auto) var present: texture_2d<f32>;
@group(0) @binding(auto) var restored: texture_2d<f32>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if all(cell < undo.size) {
        let after = textureLoad(restored, cell + undo.border, 0);
        let gain = dot(undo.channels, after - textureLoad(present, undo.corner + cell, 0));
        record_flux(undo.added, gain, cell, NO_STEP);
        record_flux(undo.removed, -gain, cell, NO_STEP);
    }
}
