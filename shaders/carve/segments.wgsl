// River segments, each summarised in one texel, so that a cell reaches its outlet in a few reads (pointer jumping). A
// short segment spans one cell, a medium one `level.radix` short ones, and a long one `level.radix` medium ones.

#import carve/level

// A stretch of river, from a cell downstream.
struct Segment {
    // The packed cell that follows the segment's last. An outlet's segment ends at the outlet itself.
    end: u32,
    // The time in years that a knickpoint, which is a wave of erosion, takes to travel up the segment.
    years: f32,
    // The rise from the segment's end to its head, in fixed point.
    rise: u32,
    // The lowest starting height of any of its cells, in fixed point. A segment of zero years describes a surface of
    // water or sediment instead, and this is then the least height at its head that covers all its cells and keeps its
    // rise.
    height: u32,
}

@group(0) @binding(auto) var short_segments: texture_2d<u32>;
@group(0) @binding(auto) var medium_segments: texture_2d<u32>;
@group(0) @binding(auto) var long_segments: texture_2d<u32>;
@group(0) @binding(auto) var segments_out: texture_storage_2d<rgba32uint, write>;

// Sums of rise saturate here, far above any ground, so that they cannot overflow.
const MAX_FIXED_RISE = 0x7fffffffu;
// The least travel time of one step of a river, in years, which tells it from a segment of a surface.
const MIN_STEP_YEARS = 1e-20;

// Converts a rise in metres to fixed point.
fn rise_to_fixed(rise: f32) -> u32 {
    return u32(min(rise, 2.0 * MAX_ELEVATION) * FIXED_PER_METRE + 0.5);
}

// Loads the segment that starts at a packed cell.
fn segment_at(table: texture_2d<u32>, start: u32) -> Segment {
    let texel = textureLoad(table, unpack_cell(start), 0);
    return Segment(texel.x, bitcast<f32>(texel.y), texel.z, texel.w);
}

fn store_segment(cell: vec2i, segment: Segment) {
    textureStore(segments_out, cell, vec4u(segment.end, bitcast<u32>(segment.years), segment.rise, segment.height));
}

// Concatenates two consecutive segments.
fn join_segments(upper: Segment, lower: Segment) -> Segment {
    let covering = max(upper.height, min(lower.height + upper.rise, MAX_FIXED_RISE));
    let height = select(min(upper.height, lower.height), covering, upper.years == 0.0);
    return Segment(lower.end, upper.years + lower.years, min(upper.rise + lower.rise, MAX_FIXED_RISE), height);
}

// Returns the most segments of one table that a path can need: the long ones of a river through every cell, or the
// shorter ones in one of those. It bounds the loops along rivers, so that a cycle could not hang the GPU.
fn max_segments() -> u32 {
    let long_length = level.radix * level.radix;
    return u32(level.size.x * level.size.y) / long_length + long_length;
}

// Returns the segment from a packed cell all the way to its outlet, which it includes.
fn path_to_outlet(start: u32) -> Segment {
    var whole = segment_at(long_segments, start);
    var last = start;
    for (var count = 0u; whole.end != last && count < max_segments(); count++) {
        last = whole.end;
        whole = join_segments(whole, segment_at(long_segments, last));
    }
    return whole;
}
