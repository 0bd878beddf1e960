// Makes the canopy's texture from its sums.

#import render/flora/sums

@group(0) @binding(auto) var sizes: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(roof);
    if any(id.xy >= size) {
        return;
    }
    let place = u32(SUMS) * (id.y * size.x + id.x);
    let sum = vec4f(vec4u(atomicLoad(&sums[place]), atomicLoad(&sums[place + 1u]), atomicLoad(&sums[place + 2u]), atomicLoad(&sums[place + 3u])));
    // Crowns avoid each other, so they cover more than random ones would.
    let scale = (1.0 - exp(-1.7 * sum.a / FULL)) / max(sum.a, 1.0);
    textureStore(roof, id.xy, scale * sum);
    textureStore(sizes, id.xy, vec4f(scale * f32(atomicLoad(&sums[place + 4u]))));
}
