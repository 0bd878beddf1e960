// A scarp with bays and buttresses, which dies out toward its ends. The noise's scale is chosen for looks.

#import stack/spline

// Lengths are in metres.
struct CliffParams {
    width: f32,
    height: f32,
    // The face's horizontal extent.
    run: f32,
    roughness: f32,
}

@group(0) @binding(auto) var<storage> cliff: CliffParams;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    let place = place_of(cell);
    let edge = sample_spline(place, cliff.width, cliff.width);
    let size = 2.5 * abs(cliff.height) + 1e-3;
    let behind = edge.side * edge.distance + 0.6 * cliff.roughness * size * fractal(place / size, size, 0u);
    let run = max(cliff.run, cell_side());
    let face = saturate(0.5 + behind / run);
    let taper = min(0.25 * spline_length(), 5.0 * abs(cliff.height) + 1e-3);
    let ends = smoothstep(0.0, taper, min(edge.along, spline_length() - edge.along));
    let inland = 1.0 - smoothstep(0.1 * cliff.width, cliff.width, edge.distance);
    textureStore(heights, cell, texel(below, cell) + cliff.height * face * ends * inland);
    // The footprint is the face, with a cell to spare on each side.
    let outside = abs(behind) - 0.5 * run - cell_side();
    textureStore(footprint, cell, vec4f(coverage(outside) * smoothstep(0.0, 0.3, ends)));
    textureStore(clearance, cell, vec4f(max(outside, 0.0) + taper * (1.0 - smoothstep(0.0, 0.3, ends))));
}
