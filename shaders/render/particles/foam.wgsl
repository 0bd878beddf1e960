// Draws patches of foam, which form in whitewater, drift with the current and burst. Each is a screen-space decal on
// the water that its sprite covers, so it bends with every wave.

#import render/flow
#import render/particles/advect
#import render/particles/sprite

// Patches grow with the spacing of their sites up to this spacing, in metres, so on a wider map they only get sparser.
// A patch's half width is from 0.35 to 1.9 times the capped spacing.
const MAX_PATCH_SIZE = 10.0;

// The varyings of one patch of foam.
struct FoamPatch {
    @builtin(position) clip: vec4f,
    // The radiance (rgb), and the fraction of the foam that remains (a).
    @location(0) @interpolate(flat) color: vec4f,
    // The patch's centre (xy) and the offset to its downstream end (zw), in metres.
    @location(1) @interpolate(flat) placement: vec4f,
    // The patch's offset in the noise pattern (xy), and its half width in metres (z).
    @location(2) @interpolate(flat) pattern_and_width: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> FoamPatch {
    // 13 is the foam's own random stream. `site.age` runs from 0 to 1 over `site.life` seconds.
    let site = particle_site(quad_number(index, instance), particles.side, 13u, particles.foam_life);
    let source = sample_wetness(site.map_pos, FULL_DETAIL);
    let strength = smoothstep(0.02, 0.2, whitewater_of(flow_of(source, sample_slope(site.map_pos, FULL_DETAIL))))
        * water_coverage(source, FULL_DETAIL);
    // Weak whitewater keeps only a random share of its sites.
    if strength <= 0.4 * site.random.w {
        return FoamPatch(CLIPPED_CORNER, vec4f(0.0), vec4f(0.0), vec3f(0.0));
    }
    let map_pos = advect(site.map_pos, site.age * site.life, 0.45 * (site.random.x - site.random.y));
    let position = vec3f(map_pos.x, bilinear_height(map_pos), map_pos.y);
    let flow = flow_of(sample_wetness(map_pos, FULL_DETAIL), sample_slope(map_pos, FULL_DETAIL));
    let speed = length(flow.velocity);
    // A patch spreads as it ages, and fast water stretches it.
    let half_width = min(site.spacing, MAX_PATCH_SIZE) * (0.5 + 0.6 * site.random.z) * (0.7 + site.age);
    let half_length = half_width * (1.0 + 1.5 * speed / (speed + 3.0));
    let direction = normalize(flow.velocity + 0.05 * (site.random.xy - 0.499));

    let beam = direct_light_at(position.y);
    let lighting =
        lighting_at(
            map_point_at(map_pos),
            beam * cloud_transmittance(position),
            terrain_shadow_at(map_pos, ON_MAP).visibility,
        );
    let radiance = foam_color(flow.load) * irradiance(normal_from_gradient(0.5 * flow.gradient), lighting);
    // Whitewater tears a patch up, and is white enough without it.
    let remaining = strength * smoothstep(0.0, 0.12, site.age) * (1.0 - site.age * site.age)
        * (1.0 - 0.8 * smoothstep(0.08, 0.4, whitewater_of(flow)));

    // The sprite covers a flattened ellipsoid around the patch.
    let view_dir = normalize(position - view.eye);
    let up = normalize(cross(cross(view_dir, view.up), view_dir)) * half_length
        * min(abs(view_dir.y) + length(flow.gradient) + 0.15, 1.0);
    let cover = sprite(index, position, 1.15 * up, 1.15 * half_length, vec4f(remaining), vec4f(0.0));
    let color = seen_through(aerial_perspective_at(position, beam), radiance);
    return FoamPatch(
        cover.clip,
        vec4f(color, cover.color.a),
        vec4f(map_pos, direction * half_length),
        vec3f(site.random.xy, half_width),
    );
}

@fragment
fn fragment(in: FoamPatch) -> @location(0) vec4f {
    // The depth buffer gives the point of the water behind this pixel, which `local` maps into the patch's unit disc.
    let ray = pixel_ray(in.clip.xy);
    let range = ray_distance_at(vec2i(in.clip.xy));
    let hit = view.eye + range * ray;
    let pixel = range * view.pixel_angle;
    // The pixel's width on level water, as the geometric mean of its short and long axes.
    let footprint = pixel * inverseSqrt(max(abs(ray.y), 0.04));
    let offset = hit.xz - in.placement.xy;
    let along = dot(offset, in.placement.zw) / dot(in.placement.zw, in.placement.zw);
    let local = vec2f(along, dot(offset, normalize(vec2f(-in.placement.w, in.placement.z))) / in.pattern_and_width.z);
    let body = saturate(1.0 - dot(local, local));
    if body <= 0.0 || any(hit.xz < vec2f(0.0)) || any(hit.xz > map_extent()) {
        return vec4f(0.0);
    }
    // Anything that stands above the water, such as a tree, gets no foam.
    let is_afloat =
        1.0 - smoothstep(0.1 * grid.cell.x, 0.2 * grid.cell.x, abs(hit.y - bilinear_height(hit.xz)) - 2.0 * pixel);
    let coverage = water_coverage(wetness_at(hit.xz, hit.xz, footprint), footprint);

    // Holes open in the foam until only their rims are left: the lines where a noise crosses zero. Rims thinner than a
    // pixel fade to an even cover. `blur` is the pixel's width in half widths of the patch, and the other numbers are
    // chosen for looks.
    let blur = footprint / in.pattern_and_width.z;
    let coarse = pattern_along(GRAIN, local + 40.0 * in.pattern_and_width.xy, vec2f(1.0, 0.0), 11.0, blur);
    let bubbles = pattern_along(WAVES, local + 40.0 * in.pattern_and_width.yx, vec2f(0.8, 0.6), 2.3, blur).tone;
    let thickness = body * in.color.a;
    let rims = 1.0 - smoothstep(0.0, 0.04 + 0.3 * thickness * thickness, abs(coarse.height + 0.12 * bubbles));
    let lace = mix(
        rims * saturate(0.8 + 1.5 * bubbles + coarse.tone),
        0.2 + 0.4 * thickness * thickness,
        smoothstep(0.08, 0.5, blur),
    );
    let opacity = 0.75 * saturate(2.5 * thickness) * (0.06 + 0.94 * lace);
    return vec4f(in.color.rgb, 1.0) * opacity * is_afloat * coverage;
}
