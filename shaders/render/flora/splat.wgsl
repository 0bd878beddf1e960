// Adds each plant's crown to the texels under it.

#import fields/grid
#import plants/tent
#import render/flora/model
#import render/flora/specimen
#import render/flora/sums

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= census {
        return;
    }
    let plant = plants[id.x];
    let model = model_of(plant);
    let height = height_of(plant);
    let size = vec2i(textureDimensions(roof));
    let texel = map_extent() / vec2f(size);
    let tent = tent_over(plant.position / texel, height * models[model].outline.x / models[model].outline.y / texel, size);
    // Herbs are no canopy.
    let amounts = FULL * models[model].opacity * smoothstep(0.3, 3.0, height) * vec4f(sqrt(models[model].color), 1.0);
    for (var y = tent.first.y; y <= tent.last.y && amounts.w > 0.0; y++) {
        for (var x = tent.first.x; x <= tent.last.x; x++) {
            let added = vec4u(amounts * tent_at(tent, vec2i(x, y)) + 0.5);
            let place = SUMS * (y * size.x + x);
            atomicAdd(&sums[place], added.x);
            atomicAdd(&sums[place + 1], added.y);
            atomicAdd(&sums[place + 2], added.z);
            atomicAdd(&sums[place + 3], added.w);
            atomicAdd(&sums[place + 4], u32(f32(added.w) * sqrt(min(height / 64.0, 1.0)) + 0.5));
        }
    }
}
