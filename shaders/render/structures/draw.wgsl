// Draws the levees, the buildings and the culverts' headwalls.

#import render/aerial_perspective
#import render/clouds/volume
#import render/patterns
#import render/shadow_cascades
#import render/structures/prism

const TURF_COLOR = vec3f(0.06, 0.095, 0.025);
const TRACK_COLOR = vec3f(0.25, 0.21, 0.15);
const CONCRETE_COLOR = vec3f(0.36, 0.35, 0.32);
const WALL_COLORS = mat2x3f(vec3f(0.6, 0.56, 0.47), vec3f(0.4, 0.27, 0.19));
const ROOF_COLORS = mat2x3f(vec3f(0.27, 0.085, 0.045), vec3f(0.085, 0.085, 0.095));
const WINDOW_COLOR = vec3f(0.025, 0.035, 0.05);
// The metres from one window to the next, along a wall and up it.
const WINDOW_SPACING = vec2f(2.5, 3.0);

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) @interpolate(flat) normal: vec3f,
    // The prism's `floor`, `variety` and top.
    @location(3) @interpolate(flat) look: vec3f,
    // Its `kind`, and which of its faces this is.
    @location(4) @interpolate(flat) part: vec2u,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let prism = prisms[instance];
    let face = index / 6u;
    let uv = vertex_uv(index);
    let position = face_corner(prism, face, uv);
    let along = face_corner(prism, face, vec2(!uv.x, uv.y)) - position;
    let normal = cross(along, face_corner(prism, face, vec2(uv.x, !uv.y)) - position);
    // Only faces that look toward the eye are seen.
    let facing = select(normal, -normal, dot(normal, view.eye - position) < 0.0) / max(length(normal), 1e-12);
    let look = vec3f(prism.floor, prism.variety, prism.tops.x);
    return Varyings(project(position), position, vec2f(uv), facing, look, vec2u(prism.kind, face));
}

fn building_albedo(in: Varyings, footprint: f32) -> vec3f {
    let roof = mix(ROOF_COLORS[0], ROOF_COLORS[1], smoothstep(0.45, 0.8, in.look.y));
    let wall = mix(WALL_COLORS[0], WALL_COLORS[1], smoothstep(0.3, 1.0, fract(7.0 * in.look.y)));
    let on_wall = vec2f(dot(in.position.xz, abs(in.normal.zx)), in.position.y - in.look.x) / WINDOW_SPACING;
    let is_storey = on_wall.y > 0.0 && in.look.x + (floor(on_wall.y) + 0.85) * WINDOW_SPACING.y < in.look.z;
    // Windows fade to their mean cover where they are smaller than a pixel.
    let inside = saturate(0.5 + (0.2 - abs(fract(on_wall) - 0.5)) * WINDOW_SPACING / footprint);
    let window = mix(inside.x * inside.y, 0.16, smoothstep(0.5, 1.5, footprint)) * f32(is_storey);
    let is_roof = in.part.y == 0u || in.look.z - in.position.y < 0.45;
    return select(mix(wall, WINDOW_COLOR, window), roof, is_roof);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let footprint = max(length(fwidth(in.position)), 1e-6);
    let is_top = in.part.y == 0u;
    // A wall is upright, so the height must move its pattern.
    let grain = pattern(GRAIN, in.position.xz + select(in.position.y, 0.0, in.part.x == LEVEE), 23.0, footprint);
    // A track runs along the middle of a levee's crest.
    let track = f32(is_top) * smoothstep(0.42, 0.55, 1.0 - abs(2.0 * in.uv.y - 1.0) + 0.2 * grain.height);
    var albedo = mix(TURF_COLOR, TRACK_COLOR, track) * exp(0.5 * grain.tone);
    if in.part.x == BUILDING {
        albedo = building_albedo(in, footprint) * exp(0.2 * grain.tone);
    } else if in.part.x == HEADWALL {
        let is_mouth = !is_top && in.part.y < 3u && length((in.uv - 0.5) * vec2f(1.3, 1.0)) < 0.3;
        albedo = select(CONCRETE_COLOR * exp(0.3 * grain.tone), vec3f(0.005), is_mouth);
    }

    let beam = direct_light_at(in.position.y);
    let above = max(in.position.y - bilinear_height(in.position.xz), 0.0);
    let lit = light_visibility_above(terrain_shadow_at(in.position.xz, ON_MAP), above);
    var lighting = lighting_at(MapPoint(in.position.xz, vec2f(1.0), 0.0), beam, lit);
    let offset = in.normal * max(footprint, 0.2);
    lighting.direct *= cloud_transmittance(in.position) * object_shadow_at(in.position + offset, 0.2, 1.0, in.clip.xy);
    let radiance = albedo * irradiance(in.normal, lighting);
    return object_texel(seen_through(aerial_perspective_at(in.position, beam), radiance));
}
