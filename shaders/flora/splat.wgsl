// Adds each plant's crown to the texels under it.

#import fields/grid
#import flora/model
#import flora/specimen
#import flora/sums

// In texels.
const WIDEST = 12.0;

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
    let radius = min(height * models[model].outline.x / models[model].outline.y / texel.x, WIDEST);
    // A tent, whose volume is the crown's area. Herbs are no canopy.
    let half = max(radius, 1.0);
    let peak = 3.14159 * models[model].opacity * smoothstep(0.3, 3.0, height) * radius * radius / (half * half);
    let amounts = FULL * peak * vec4f(sqrt(models[model].color), 1.0);
    let centre = plant.position / texel - 0.5;
    let first = max(vec2i(ceil(centre - half)), vec2i(0));
    let last = min(vec2i(floor(centre + half)), size - 1);
    for (var y = first.y; y <= last.y && peak > 0.0; y++) {
        for (var x = first.x; x <= last.x; x++) {
            let shares = 1.0 - abs(vec2f(vec2i(x, y)) - centre) / half;
            let added = vec4u(amounts * shares.x * shares.y + 0.5);
            let place = SUMS * (y * size.x + x);
            atomicAdd(&sums[place], added.x);
            atomicAdd(&sums[place + 1], added.y);
            atomicAdd(&sums[place + 2], added.z);
            atomicAdd(&sums[place + 3], added.w);
            atomicAdd(&sums[place + 4], u32(f32(added.w) * sqrt(min(height / 64.0, 1.0)) + 0.5));
        }
    }
}
