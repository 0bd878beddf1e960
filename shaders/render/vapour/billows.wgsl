// The detail of clouds, which repeats on every axis: three smooth channels to bend them, and billows from Worley's noise.

#import noise/hash

@group(0) @binding(auto) var baked: texture_storage_3d<rgba8unorm, write>;

fn random_at(cell: vec3i, period: i32) -> vec3f {
    let own = (cell + period) % period;
    return unpack4x8unorm(hash_cell(own.xy, u32(own.z + 64 * period))).xyz;
}

// The square of the distance to the nearest of some scattered points.
fn worley(place: vec3f, period: i32) -> f32 {
    let point = place * f32(period);
    var nearest = 1.0;
    for (var index = 0; index < 27; index++) {
        let cell = vec3i(point) + vec3i(index % 3, index / 3 % 3, index / 9) - 1;
        let offset = vec3f(cell) + random_at(cell, period) - point;
        nearest = min(nearest, dot(offset, offset));
    }
    return nearest;
}

fn smooth_noise(place: vec3f, period: i32) -> vec3f {
    let point = place * f32(period);
    let blend = smoothstep(vec3f(0.0), vec3f(1.0), fract(point));
    var sum = vec3f(0.0);
    for (var index = 0; index < 8; index++) {
        let corner = vec3i(index & 1, (index >> 1u) & 1, index >> 2u);
        let shares = mix(1.0 - blend, blend, vec3f(corner));
        sum += random_at(vec3i(point) + corner, period) * shares.x * shares.y * shares.z;
    }
    return sum;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let side = textureDimensions(baked).x;
    let texel = vec3u(id.x, id.y % side, id.y / side);
    let place = (vec3f(texel) + 0.5) / f32(side);
    textureStore(baked, texel, vec4f(mix(smooth_noise(place, 5), smooth_noise(place, 11), 0.35), 0.95 * worley(place, 4) + 0.45 * worley(place, 9) + 0.2 * worley(place, 17)));
}
