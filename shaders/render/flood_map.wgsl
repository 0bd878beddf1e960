// Copies one of the flood's peak maps into the overlay, which has no value where no flood has arrived.

#import fields/grid
#import fields/stores
#import gpu/rectangle
#import render/no_overlay

struct FloodMapChoice {
    // The channel of `peaks`.
    @size(16) channel: u32,
}

@group(0) @binding(auto) var<uniform> choice: FloodMapChoice;
// `Peaks` in `src/fields/common.rs`.
@group(0) @binding(auto) var peaks: texture_2d<f32>;
@group(0) @binding(auto) var overlay: texture_storage_2d<r32float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(rectangle_corner.texel + id.xy);
    if on_map(cell) {
        let texel = load_clamped(peaks, cell);
        textureStore(overlay, cell, vec4f(select(NO_OVERLAY, texel[choice.channel], texel.w > 0.0)));
    }
}
