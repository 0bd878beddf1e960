// Scans along rivers, from their outlets up, by pointer jumping. A segment is a stretch of river from one cell down to
// `end`, and two numbers that say how a value at `end` carries up to that cell. There are two kinds:
//
//   filling:   level = max(first, level at end + second), in fixed point
//   incision:  lowering = first + second · (lowering at end), as floats
//
// A segment is complete once `second` is 0, and `first` is then its cell's value.

#import evolution/model

struct Segment {
    end: u32,
    first: u32,
    second: u32,
}

@group(0) @binding(auto) var segments: texture_2d<u32>;
@group(0) @binding(auto) var segments_next: texture_storage_2d<rgba32uint, write>;

override IS_FILLING: bool = false;

// Less than this fraction of the lowering downstream is left out.
const NEGLIGIBLE = 1e-4;

fn segment_at(cell: vec2i) -> Segment {
    let texel = textureLoad(segments, cell, 0);
    return Segment(texel.x, texel.y, texel.z);
}

fn store_segment(cell: vec2i, segment: Segment) {
    textureStore(segments_next, cell, vec4u(segment.end, segment.first, segment.second, 0u));
}

// Joins a segment that is not complete to the one that starts at its end.
fn join(upper: Segment, lower: Segment) -> Segment {
    if IS_FILLING {
        let level = max(i32(upper.first), i32(lower.first + upper.second));
        return Segment(lower.end, u32(level), select(upper.second + lower.second, 0u, lower.second == 0u));
    }
    let weight = bitcast<f32>(upper.second);
    let lowering = bitcast<f32>(upper.first) + weight * bitcast<f32>(lower.first);
    let carried = weight * bitcast<f32>(lower.second);
    return Segment(lower.end, bitcast<u32>(lowering), select(bitcast<u32>(carried), 0u, carried < NEGLIGIBLE));
}

// A cell's segment, joined to as many as `most` of those downstream.
fn extended(cell: vec2i, most: i32) -> Segment {
    var segment = segment_at(cell);
    for (var count = 0; count < most && segment.second != 0u; count++) {
        segment = join(segment, segment_at(unpack_cell(segment.end)));
    }
    return segment;
}
