// Splats each plant's crown into the canopy sums, with a tent filter.

#import fields/ground
#import plants/tent
#import render/vegetation/canopy_sums
#import render/vegetation/season

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= plant_count {
        return;
    }
    let plant = plants[id.x];
    let model = model_of(plant);
    let height = height_of(plant);
    let size = vec2i(textureDimensions(canopy_color_out));
    let texel = map_extent() / vec2f(size);
    // The crown's radius is the plant's height times its model's ratio of radius (`bounds.x`) to height (`bounds.y`).
    let tent =
        tent_over(plant.position / texel, height * models[model].bounds.x / models[model].bounds.y / texel, size);
    var color = models[model].color;
    var opacity = models[model].opacity;
    if HAS_SEASONS {
        let look = seasonal_look(plant, height_at(nearest_on_map(vec2i(plant.position / grid.cell))));
        let leaf = mix(TWIG_COLOR, mix(color, look.color, look.recoloring), look.leaves);
        // From the side, about a third of a snowy crown is white.
        color = mix(leaf, BOUGH_SNOW_COLOR, 0.3 * look.snow);
        opacity *= mix(TWIG_COVERAGE, 1.0, look.leaves);
    }
    // Herbs are too low to count as canopy.
    let amounts = LEAF_LAYER * opacity * smoothstep(0.3, 3.0, height) * vec4f(sqrt(color), 1.0);
    for (var y = tent.first.y; y <= tent.last.y && amounts.w > 0.0; y++) {
        for (var x = tent.first.x; x <= tent.last.x; x++) {
            let added = vec4u(amounts * tent_at(tent, vec2i(x, y)) + 0.5);
            // A texel's five sums are the layers of leaves times √colour (three), times 1, and times √(height / 64 m).
            let first_sum = SUMS_PER_TEXEL * (y * size.x + x);
            atomicAdd(&sums[first_sum], added.x);
            atomicAdd(&sums[first_sum + 1], added.y);
            atomicAdd(&sums[first_sum + 2], added.z);
            atomicAdd(&sums[first_sum + 3], added.w);
            atomicAdd(&sums[first_sum + 4], u32(f32(added.w) * sqrt(min(height / 64.0, 1.0)) + 0.5));
        }
    }
}
