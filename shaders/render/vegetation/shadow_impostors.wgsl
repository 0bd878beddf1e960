// Renders the impostors of far plants into a shadow cascade.

#import render/vegetation/impostor

struct Varyings {
    @builtin(position) clip: vec4f,
    // The position in the quad (xy), and the view's azimuth and elevation in steps between baked views (zw).
    @location(0) view_coords: vec4f,
    // The model's index (x), its bounding radius as a depth in clip space (y), and its width over its height (z).
    @location(1) @interpolate(flat) plant: vec3f,
    @location(2) @interpolate(flat) dither_range: vec2f,
    @location(3) @interpolate(flat) leaves: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let billboard = billboard_at(index, instance);
    let plant = vec3f(
        f32(style_of(billboard.plant).model),
        (view.to_clip * vec4f(billboard.near, 0.0)).z,
        billboard.width_ratio,
    );
    let dither_range = impostor_dither_range(billboard.plant);
    return Varyings(
        select(CLIPPED_VERTEX, billboard.clip, dither_range.x < dither_range.y),
        billboard.view_coords,
        plant,
        dither_range,
        season_of(billboard.plant).leaves,
    );
}

@fragment
fn fragment(in: Varyings) -> @builtin(frag_depth) f32 {
    // A fixed dither value of 0.5 always picks the nearest baked view.
    let texel = sample_impostor(in.view_coords, in.plant.z, in.plant.x, 0.5);
    let is_gap = is_leafless_gap(texel, in.leaves, interleaved_gradient_noise(in.clip.xy));
    if texel.color.a < 0.5 || is_gap || is_dithered_out(in.clip.xy, in.dither_range) {
        discard;
    }
    // The baked depth, in bounding radii toward the light, gives the flat billboard the crown's shape.
    return in.clip.z + in.plant.y * texel.shape.w;
}
