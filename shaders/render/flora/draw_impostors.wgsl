// Far plants.

#import render/flora/foliage
#import render/flora/impostor

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) aspect: vec4f,
    // With the share of the sky that is open, and then with the share of the beam that is likely.
    @location(2) @interpolate(perspective, centroid) direct: vec4f,
    @location(3) @interpolate(perspective, centroid) bounced: vec4f,
    // With its model.
    @location(4) @interpolate(flat) right: vec4f,
    // With its squatness.
    @location(5) @interpolate(flat) near: vec4f,
    @location(6) @interpolate(flat) tint: vec3f,
    @location(7) @interpolate(flat) glow: vec3f,
    @location(8) @interpolate(flat) kept: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let board = billboard_at(index, instance);
    let exposure = exposure_at(board.plant, board.position);
    let looks = looks_of(board.plant);
    return Varyings(
        board.clip,
        board.position,
        board.aspect,
        vec4f(exposure.lighting.direct, exposure.lighting.open),
        vec4f(exposure.lighting.bounced, exposure.likely),
        vec4f(board.right, f32(looks.model)),
        vec4f(board.near, board.squatness),
        looks.tint * exposure.veil.through,
        exposure.veil.glow,
        stipples_of(board.plant).yz,
    );
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let seen = glimpse(in.aspect, in.near.w, in.right.w, stipple(in.clip.xy + 17.0));
    if seen.color.a < 0.5 || is_stippled_out(in.clip.xy + view.corner, in.kept) {
        discard;
    }
    let near = normalize(in.near.xyz);
    let normal = normalize(mat3x3f(in.right.xyz, cross(near, in.right.xyz), near) * seen.shape.xyz + 0.02 * near);
    let position = in.position + seen.shape.w * in.near.xyz;
    // The pictures do not tell bark from leaves, but bark is seldom green.
    let root = seen.color.rgb / seen.color.a;
    let leafiness = saturate(1.0 + 12.0 * (root.g - root.r) / max(root.g, 0.01));
    let light = responses(normal, position, max(leafiness, 0.4), Lighting(in.direct.rgb, in.direct.a, in.bounced.rgb));
    let lit = lit_through_plants(position, 0.06 * length(in.near.xyz), likely_lit(normal, in.bounced.a), in.clip.xy);
    return vec4f(display(root * root * in.tint * (light[0] + lit * light[1]) + in.glow), 1.0);
}
