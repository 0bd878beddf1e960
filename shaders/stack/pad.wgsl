// A level disc between slopes of cut and of fill, with a ditch at the foot of the cut.

#import stack/entry

// Lengths are in metres.
struct PadParams {
    centre: vec2f,
    radius: f32,
    level: f32,
    ditch_depth: f32,
    side_slope: f32,
}

@group(0) @binding(auto) var<storage> pad: PadParams;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    let outside = distance(place_of(cell), pad.centre) - pad.radius;
    let beyond = max(outside - 0.5 * cell_side(), 0.0);
    // The ditch's bed is two cells wide, so that its cells join side by side.
    let wall = max(pad.ditch_depth, 0.25 * cell_side());
    let ditch_width = f32(pad.ditch_depth > 0.0) * (wall + max(2.0 * pad.ditch_depth, 2.0 * cell_side()));
    let cut = earthwork_rise(max(beyond - ditch_width, 0.0), pad.side_slope);
    let highest = pad.level - pad.ditch_depth * saturate(beyond / wall) + cut;
    let lowest = pad.level - earthwork_rise(beyond, pad.side_slope);
    textureStore(heights, cell, vec4f(min(max(texel(below, cell).x, lowest), highest)));
    textureStore(footprint, cell, vec4f(coverage(outside)));
    textureStore(clearance, cell, vec4f(max(beyond - ditch_width, 0.0)));
}
