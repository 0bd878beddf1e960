// Midpoint displacement on an icosahedron. Nothing is stored: a point goes down through the triangles that hold it.
// A vertex is named after its two parents, so the triangles on both sides of an edge agree about it.

#import noise/hash
#import planet/globe

struct Face {
    // From a direction to the weights of its corners.
    weights: mat3x3f,
    corners: vec3u,
}

@group(0) @binding(auto) var<storage> faces: array<Face, 20>;

fn names_of(keys: vec3u) -> vec3u {
    return vec3u(hash(keys.x), hash(keys.y), hash(keys.z));
}

// From -1 to 1.
fn chances_of(names: vec3u) -> vec3f {
    return vec3f(vec3i(names)) / 2147483648.0;
}

fn midpoint(direction: vec3f, footprint: f32) -> f32 {
    var weights = vec3f(-9.0);
    var corners = vec3u();
    for (var face = 0; face < 20; face++) {
        let tried = faces[face].weights * direction;
        let is_within = min(tried.x, min(tried.y, tried.z)) > min(weights.x, min(weights.y, weights.z));
        weights = select(weights, tried, is_within);
        corners = select(corners, faces[face].corners, is_within);
    }
    weights /= weights.x + weights.y + weights.z;
    var names = names_of(corners + hash(globe.seed));
    var amplitude = 0.6;
    var heights = amplitude * chances_of(names);
    let levels = octaves_of(1.0, footprint);
    for (var level = 0.0; level < levels; level += 1.0) {
        // Each new vertex faces the corner that has its place.
        let new_names = names_of(names.yzx + names.zxy);
        let means = 0.5 * (heights.yzx + heights.zxy);
        let offsets = amplitude * min(levels - level, 1.0) * chances_of(new_names);
        let new_heights = means + offsets * max(1.0 + globe.multifractal * means, vec3f(0.1));
        amplitude *= globe.persistence;

        // Rounding can put two weights over a half.
        let is_kept = (weights > vec3f(0.5)) & (weights > weights.yzx) & (weights > weights.zxy);
        if any(is_kept) {
            // A corner's triangle has, in each other place, the new vertex that faces the third.
            heights = select(select(select(new_heights.yxz, new_heights.zyx, is_kept.y), new_heights.xzy, is_kept.x), heights, is_kept);
            names = select(select(select(new_names.yxz, new_names.zyx, is_kept.y), new_names.xzy, is_kept.x), names, is_kept);
            weights = 2.0 * weights - vec3f(is_kept);
        } else {
            heights = new_heights;
            names = new_names;
            weights = 1.0 - 2.0 * weights;
        }
    }
    // Each level has doubled the rounding of the weights' sum.
    return dot(weights, heights) / (weights.x + weights.y + weights.z);
}
