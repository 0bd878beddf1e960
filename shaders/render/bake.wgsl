// The ground's own colour and the weights of its types, at an engine's samples.

#import fields/ground
#import render/materials

struct Block {
    first: vec2u,
    // In cells from one sample to the next.
    stride: vec2f,
}

@group(0) @binding(auto) var<storage> block: Block;
@group(0) @binding(auto) var colors: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(auto) var first_shares: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(auto) var middle_shares: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(auto) var last_shares: texture_storage_2d<rgba8unorm, write>;

// Its height, and its rise toward the east and the south.
fn shape_at(cell: vec2i) -> vec3f {
    return vec3f(height_at(cell), gradient_at(nearest_on_map(cell)));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(colors)) {
        return;
    }
    let place = vec2f(block.first + id.xy) * block.stride;
    let cell = vec2i(place);
    let along = place - vec2f(cell);
    let shape = mix(mix(shape_at(cell), shape_at(cell + EAST), along.x), mix(shape_at(cell + SOUTH), shape_at(cell + 1), along.x), along.y);
    let metres = (place + 0.5) * grid.cell;
    let footprint = block.stride.x * grid.cell.x;

    let light = skin_at(vec3f(metres.x, shape.x, metres.y), metres, shape.yz, footprint, Wood()).albedo;
    let encoded = select(1.055 * pow(max(light, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055, 12.92 * light, light < vec3f(0.0031308));
    textureStore(colors, id.xy, vec4f(encoded, 1.0));
    let weights = weights_at(metres, footprint);
    textureStore(first_shares, id.xy, weights[0]);
    textureStore(middle_shares, id.xy, weights[1]);
    textureStore(last_shares, id.xy, weights[2]);
}
