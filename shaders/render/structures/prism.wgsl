// The shape of a stretch of levee, of a block of a building and of a culvert's headwall: a prism that stands on the
// ground.

#import render/heightfield

// The kinds of prism, in the order of `Kind` in `src/render/structures.rs`.
const LEVEE = 0u;
const BUILDING = 1u;
const HEADWALL = 2u;
// The horizontal run of a levee's side for each metre of its height.
const LEVEE_BATTER = 1.5;
// A prism reaches this many metres into the ground.
const FOOTING = 0.6;

struct Prism {
    // The two ends of its axis, in metres east and south of the north-west corner.
    ends: vec4f,
    // At each end, the offset from the axis to the edge of its top.
    across: vec4f,
    // The height of its top at each end, in metres.
    tops: vec2f,
    // The height of the ground under a building's floor.
    floor: f32,
    // From 0 to 1. It chooses a building's colours.
    variety: f32,
    kind: u32,
    // 1 if it is in a breach, and so sinks to `floor`.
    is_breached: u32,
    breach_time: f32,
    breach_duration: f32,
}

@group(0) @binding(auto) var<storage> prisms: array<Prism>;
// The simulated time in seconds.
@group(0) @binding(auto) var<storage> breach_clock: f32;

// A corner, by whether it is at the second end (x), on the side that `across` points to (y), and at the top (z).
fn prism_corner(prism: Prism, corner: vec3<bool>) -> vec3f {
    let centre = select(prism.ends.xy, prism.ends.zw, corner.x);
    let across = select(prism.across.xy, prism.across.zw, corner.x) * select(-1.0, 1.0, corner.y);
    let cut = f32(prism.is_breached) * saturate((breach_clock - prism.breach_time) / max(prism.breach_duration, 1e-6));
    let crest = select(prism.tops.x, prism.tops.y, corner.x);
    let top = mix(crest, min(prism.floor, crest), cut);
    let height = max(top - ground_height(centre + across), 0.0) + FOOTING;
    let spread = select(0.0, LEVEE_BATTER * height / length(across), prism.kind == LEVEE && !corner.z);
    let map_pos = clamp(centre + across * (1.0 + spread), vec2f(0.0), map_extent());
    let bottom = min(min(ground_height(map_pos), top), select(top, prism.floor, prism.kind == BUILDING)) - FOOTING;
    return vec3f(map_pos.x, select(bottom, top, corner.z), map_pos.y);
}

// The corner at `uv` of one of five faces: the top, the two sides, and the two ends.
fn face_corner(prism: Prism, face: u32, uv: vec2<bool>) -> vec3f {
    let is_second = face % 2u == 0u;
    let on_wall = select(vec3(is_second, uv), vec3(uv.x, is_second, uv.y), face < 3u);
    return prism_corner(prism, select(on_wall, vec3(uv, true), face == 0u));
}

// The place on its face of one of a prism's 30 vertices. Bit masks give the six corners of two triangles.
fn vertex_uv(index: u32) -> vec2<bool> {
    return ((vec2u(0x16u, 0x34u) >> vec2u(index % 6u)) & vec2u(1u)) == vec2u(1u);
}
