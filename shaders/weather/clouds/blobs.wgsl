// The ellipsoids in which clouds form. They are in integers, so that every adapter and the CPU agree.

#import weather/clouds/sky

struct Blob {
    // In 64ths of a cell.
    centre: vec3i,
    // A byte for each of the last four ticks, with the latest highest.
    strengths: u32,
    // 2²⁰ over each radius.
    inverse: vec3i,
    // Its radius in whole layers, rounded up.
    layers: i32,
}

// Those that reach each square of columns, square by square, and where each square's begin.
@group(0) @binding(auto) var<storage> blobs: array<Blob>;
@group(0) @binding(auto) var<storage> first_blobs: array<u32>;

// The first of a workgroup's blobs, and one past the last.
fn blobs_of(square: vec3u) -> vec2u {
    let index = square.y * sky.squares + square.x;
    return vec2(first_blobs[index], first_blobs[index + 1u]);
}

// The square of the distance from its centre, where 65,536 is its rim.
fn remoteness(blob: Blob, cell: vec3i) -> i32 {
    let shares = min((abs(64 * cell + 32 - blob.centre) * blob.inverse) >> vec3u(12u), vec3i(256));
    return dot(shares, shares);
}

// The layers of a column that it may reach: the first, and one past the last.
fn layers_of(blob: Blob, column: vec2i) -> vec2i {
    let middle = blob.centre.z >> 6u;
    let is_near = remoteness(blob, vec3i(column, middle)) < 65536;
    return select(vec2i(0), clamp(middle + vec2i(-blob.layers, blob.layers + 1), vec2i(0), vec2i(sky.size.z)), is_near);
}
