// Finds where a ray first meets the surface as it was last drawn, by fixed steps and then bisection.

#import render/heightfield
#import render/outcrops

const STEPS = 2048;

// A ray in world space.
struct PickRay {
    origin: vec3f,
    direction: vec3f,
}

@group(0) @binding(auto) var<storage> ray: PickRay;
// The point that was hit (xyz), and 1 if there is one (w).
@group(0) @binding(auto) var<storage, read_write> result: vec4f;

// Returns whether the point at this distance along the ray is under the surface.
fn is_underground(distance: f32) -> bool {
    let point = ray.origin + distance * ray.direction;
    if point.y > surface_height(point.xz) {
        return false;
    }
    // Find the place that ledges have set back to this one. Their offset changes slowly across the map at any one
    // height, so a few iterations do.
    var source = point.xz;
    for (var iteration = 0; iteration < 3; iteration++) {
        let outcrop = outcrop_at(source, MapPoint(source, vec2f(1.0), 0.0));
        source = point.xz - ledge_offset(outcrop, vec3f(source.x, point.y, source.y));
    }
    return point.y <= surface_height(source) - outcrop_at(source, MapPoint(source, vec2f(1.0), 0.0)).depth;
}

@compute @workgroup_size(1)
fn main() {
    result = vec4f(0.0);
    // Clip the ray to the map's bounds. A vertical ray is tilted slightly, to avoid dividing by zero.
    let heading = select(ray.direction.xz, vec2f(1e-4), abs(ray.direction.xz) < vec2f(1e-4));
    let first = -ray.origin.xz / heading;
    let second = (map_extent() - ray.origin.xz) / heading;
    var near = max(max(min(first.x, second.x), min(first.y, second.y)), 0.0);
    let exit = min(max(first.x, second.x), max(first.y, second.y));
    if near >= exit || is_underground(near) {
        return;
    }
    let first_step = near;
    for (var step = 1; step <= STEPS; step++) {
        // Steps start short, so that they do not pass through a ledge near the eye.
        let along = f32(step) / f32(STEPS);
        let stride = mix(first_step, exit, along * along) - near;
        if is_underground(near + stride) {
            var far = near + stride;
            for (var halving = 0; halving < 24; halving++) {
                let middle = 0.5 * (near + far);
                if is_underground(middle) {
                    far = middle;
                } else {
                    near = middle;
                }
            }
            result = vec4f(ray.origin + far * ray.direction, 1.0);
            return;
        }
        near += stride;
    }
}
