// Maps heights through a cubic Hermite spline.

#import stack/entry

struct CurveKnot {
    old: f32,
    result: f32,
    slope: f32,
}

@group(0) @binding(auto) var<storage> knots: array<CurveKnot>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    let ground = texel(below, cell).x;
    var height = ground + knots[0].result - knots[0].old;
    for (var index = 1u; index < arrayLength(&knots); index++) {
        let low = knots[index - 1u];
        let high = knots[index];
        let run = max(high.old - low.old, 1e-9);
        let t = saturate((ground - low.old) / run);
        let bend = run * t * (1.0 - t) * (low.slope * (1.0 - t) - high.slope * t);
        let within = mix(low.result, high.result, t * t * (3.0 - 2.0 * t)) + bend;
        height = select(height, within + max(ground - high.old, 0.0), ground > low.old);
    }
    textureStore(heights, cell, vec4f(height));
}
