// The world's cluster, as a bead for each cell. A flat one follows the ground, and a solid one stands on it.

#import render/flora/shade
#import render/quads
#import render/relief
#import render/vapour/volume
#import render/veil

struct Beads {
    color: vec3f,
    // The side of a cell, in metres.
    side: f32,
    tip_color: vec3f,
    shown: u32,
    size: vec3u,
    count: u32,
    // Of its north-west cell.
    corner: vec2f,
}

@group(0) @binding(auto) var<storage> beads: Beads;
@group(0) @binding(auto) var<storage> arrivals: array<u32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    // With its radius.
    @location(1) @interpolate(flat) centre: vec4f,
    // With the share of the sky that is open.
    @location(2) @interpolate(flat) color: vec4f,
    @location(3) @interpolate(flat) direct: vec3f,
    @location(4) @interpolate(flat) glow: vec3f,
    // What a flat one's normals lean toward.
    @location(5) @interpolate(flat) lean: vec3f,
}

struct Bead {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

// To the right, up, and toward the eye.
fn facing(centre: vec3f) -> mat3x3f {
    let near = normalize(view.eye - centre);
    let right = normalize(cross(view.up, near));
    return mat3x3f(right, cross(near, right), near);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let order = 64u * instance + index / 4u;
    let number = arrivals[min(order, beads.shown - 1u)];
    let cell = vec3f(vec3u(number % beads.size.x, number / beads.size.x % beads.size.y, number / beads.size.x / beads.size.y));
    let metres = beads.corner + (cell.xy + 0.5) * beads.side;
    let is_solid = beads.size.z > 1u;
    let floor = select(surface_height(metres), ground_height(beads.corner + 0.5 * beads.side * vec2f(beads.size.xy)), is_solid);
    let centre = vec3f(metres.x, floor + (cell.z + 0.3) * beads.side, metres.y);
    // Old branches have thickened. None is drawn under a pixel wide, or it would break up.
    let youth = f32(order) / f32(beads.count);
    let radius = max(beads.side * mix(0.95, 0.72, youth), 0.5 * view.pixel_angle * distance(centre, view.eye));

    let beam = beam_at(centre.y);
    let veil = veil_at(centre, beam);
    let open = select(1.0, 0.3 + 0.7 * youth, is_solid);
    let lit = smoothstep(0.0, 1.0, lit_above(shadows_at(metres, 0.0), cell.z * beads.side)) * open;
    let corner = quad_corner(index);
    let clip = project(centre + facing(centre) * vec3f(radius * corner, 0.0));
    return Varyings(
        select(vec4f(2.0, 2.0, 2.0, 1.0), clip, order < beads.shown),
        corner,
        vec4f(centre, radius),
        vec4f(mix(beads.color, beads.tip_color, youth) * 0.8 * veil.through, open),
        beam * unclouded(centre) * lit,
        veil.glow,
        select(1.2 * upward(sample_map(slopes, metres, 0.0).xy), vec3f(0.0), is_solid),
    );
}

@fragment
fn fragment(in: Varyings) -> Bead {
    let rest = 1.0 - dot(in.offset, in.offset);
    if rest < 0.0 {
        discard;
    }
    let outward = facing(in.centre.xyz) * vec3f(in.offset, sqrt(rest));
    let position = in.centre.xyz + in.centre.w * outward;
    let normal = normalize(outward + in.lean);
    var direct = in.direct;
    if HAS_PLANTS {
        direct *= lit_through_plants(position, 0.0, 1.0, in.clip.xy);
    }
    if IS_SUBMERGED {
        direct *= caustics(position);
    }
    let lit = illumination(normal, Lighting(direct, in.color.a, 0.15 * (direct + skylight.above)));
    let sheen = 0.03 * glint(outward, normalize(position - view.eye), 0.3) * direct;
    let clip = project(position);
    return Bead(vec4f(display(in.color.rgb * (lit + sheen) + in.glow), 1.0), clip.z / clip.w);
}
