// Growth, extinction and renewal (Dobashi et al. 2000), for all the layers of a column at once.

#import noise/hash
#import weather/clouds/bits
#import weather/clouds/blobs

// Lifted air makes cloud this many layers over the ground.
const LIFT_LAYERS = 7;

@group(0) @binding(auto) var cloud_floor: texture_2d<f32>;

fn activation_at(column: vec2i, way: vec2i) -> u32 {
    return bits_at(cloud_bits, column + way).y | bits_at(cloud_bits, column - way).y;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) square: vec3u) {
    let column = vec2i(id.xy);
    if !in_sky(column) {
        return;
    }
    let old = bits_at(cloud_bits, column);
    let beside = activation_at(column, vec2i(1, 0)) | activation_at(column, vec2i(0, 1)) | activation_at(column, vec2i(2, 0)) | activation_at(column, vec2i(0, 2));
    var humid = old.x & ~old.y;
    var lively = ~old.y & old.x & (beside | (old.y << 1u) | (old.y >> 1u) | (old.y << 2u));
    var cloud = old.z | old.y;

    // From 0 to 256, toward the middle of an ellipsoid.
    var favours: array<i32, MOST_LAYERS>;
    let near = blobs_of(square);
    for (var index = near.x; index < near.y; index++) {
        let blob = blobs[index];
        let layers = layers_of(blob, column);
        for (var layer = layers.x; layer < layers.y; layer++) {
            favours[layer] = max(favours[layer], (((65536 - remoteness(blob, vec3i(column, layer))) >> 7u) * i32(blob.strengths >> 24u)) >> 8u);
        }
    }
    let land = vec2i(textureLoad(cloud_floor, column, 0).xy);
    let luck = hash_cell(column, hash(sky.seed + sky.tick));
    for (var layer = 0; layer < sky.size.z; layer++) {
        let lifted = (land.y - 64) * max(LIFT_LAYERS - abs(layer - land.x - 2), 0) / LIFT_LAYERS;
        let favour = u32(clamp(favours[layer] + lifted, 0, 256));
        let rim = (256u - favour) * (256u - favour);
        let first = hash(luck + u32(layer));
        let bit = 1u << u32(layer);
        cloud &= ~select(0u, bit, (first & 0xffffu) < sky.chances.x + (((65536u - sky.chances.x) * (rim >> 1u)) >> 16u));
        humid |= select(0u, bit, (first >> 16u) < ((sky.chances.y * favour) >> 8u));
        lively |= select(0u, bit, (hash(first) >> 8u) < (((sky.chances.z >> 4u) * favour) >> 4u));
    }
    textureStore(cloud_bits_next, column, vec4f(vec4u(humid, lively, cloud, 0u)));
}
