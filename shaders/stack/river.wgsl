// A channel with a level bed and sloping sides. It may follow other kernels of its entry.

#import stack/spline

// Lengths are in metres.
struct RiverParams {
    half_width: f32,
    depth: f32,
    // 1 for a river, which is embanked where the ground beside it is too low, and 0 for a pad's outfall.
    has_banks: u32,
    // 1 if the banks close around its first point, and 0 if it takes its water from a lake there.
    has_spring: u32,
    sea_level: f32,
}

@group(0) @binding(auto) var<storage> river: RiverParams;

// The slopes that join the banks to higher and to lower ground.
const CUT_SLOPE = 0.45;
const FILL_SLOPE = 0.3;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    let place = place_of(cell);
    let half_width = max(river.half_width, 1.5 * cell_side());
    // The bed is wide enough that its cells join side by side, since water does not flow through corners.
    let bed_half_width = max(0.5 * half_width, 0.75 * cell_side());
    let bed = sample_spline(place, half_width, half_width + EARTHWORK_REACH);
    let beyond = max(bed.distance - half_width, 0.0);
    let section = river.depth * smoothstep(bed_half_width, half_width, bed.distance);
    let highest = bed.height + section + earthwork_rise(beyond, CUT_SLOPE);
    let lowest = bed.height + section - earthwork_rise(max(beyond - cell_side(), 0.0), FILL_SLOPE);
    // The banks end before the mouth, which they would otherwise close.
    let to_opening = min(spline_length() - bed.along, select(bed.along, FAR, river.has_spring != 0u));
    let above_sea = saturate((bed.height + river.depth - river.sea_level) / max(river.depth, 1e-3));
    let banked = f32(river.has_banks) * smoothstep(half_width, 4.0 * half_width, to_opening) * above_sea;
    let ground = textureLoad(heights, cell).x;
    textureStore(heights, cell, vec4f(min(ground + banked * max(lowest - ground, 0.0), highest)));

    let covered = f32(river.has_banks) * coverage(bed.distance - max(river.half_width, 0.75 * cell_side()));
    textureStore(footprint, cell, max(textureLoad(footprint, cell), vec4f(covered)));
    let earlier = textureLoad(clearance, cell).x;
    textureStore(clearance, cell, vec4f(min(select(earlier, FAR, earlier < 0.0), beyond)));
}
