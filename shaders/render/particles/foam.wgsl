// Rafts of foam. They form where water churns, ride the current, and burst. Each is painted on the water that its sprite covers,
// so it bends with every wave.

#import render/flow
#import render/particles/drift
#import render/particles/sprite

// In metres. On a wide map rafts are sparser, and no larger.
const LARGEST = 10.0;

struct Raft {
    @builtin(position) clip: vec4f,
    // As the picture shows it, and how much of it is left.
    @location(0) @interpolate(flat) color: vec4f,
    // Its middle, and the way to its downstream end.
    @location(1) @interpolate(flat) lie: vec4f,
    // Its place in the pattern, and half its width.
    @location(2) @interpolate(flat) own: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Raft {
    let site = site_of(64u * instance + index / 4u, swarm.side, 13u, swarm.foam_life);
    let source = sample_map(wetness, site.metres, 0.0);
    let strength = smoothstep(0.02, 0.2, churn_of(flow_of(source, sample_map(slopes, site.metres, 0.0)))) * water_share(source, 0.0);
    if strength <= 0.4 * site.chance.w {
        return Raft(UNSEEN, vec4f(0.0), vec4f(0.0), vec3f(0.0));
    }
    let metres = drifted(site.metres, site.age * site.life, 0.45 * (site.chance.x - site.chance.y));
    let position = vec3f(metres.x, rough_height(metres), metres.y);
    let flow = flow_of(sample_map(wetness, metres, 0.0), sample_map(slopes, metres, 0.0));
    let speed = length(flow.velocity);
    // It spreads as it ages, and quick water draws it out.
    let half_width = min(site.spacing, LARGEST) * (0.5 + 0.6 * site.chance.z) * (0.7 + site.age);
    let half_length = half_width * (1.0 + 1.5 * speed / (speed + 3.0));
    let way = normalize(flow.velocity + 0.05 * (site.chance.xy - 0.499));

    let beam = beam_at(position.y);
    let lighting = lighting_at(spot_at(metres), beam * unclouded(position), shadows_at(metres, 0.0).x);
    let radiance = foam_color(flow.load) * illumination(upward(0.5 * flow.gradient), lighting);
    // Water that still churns tears it up, and is white enough already.
    let left = strength * smoothstep(0.0, 0.12, site.age) * (1.0 - site.age * site.age) * (1.0 - 0.8 * smoothstep(0.08, 0.4, churn_of(flow)));

    // The sprite covers a flattened ball around it.
    let toward = normalize(position - view.eye);
    let up = normalize(cross(cross(toward, view.up), toward)) * half_length * min(abs(toward.y) + length(flow.gradient) + 0.15, 1.0);
    let cover = sprite(index, position, 1.15 * up, 1.15 * half_length, vec4f(left), vec4f(0.0));
    let color = display_through(veil_at(position, beam), radiance);
    return Raft(cover.clip, vec4f(color, cover.color.a), vec4f(metres, way * half_length), vec3f(site.chance.xy, half_width));
}

@fragment
fn fragment(in: Raft) -> @location(0) vec4f {
    let ray = ray_through(in.clip.xy);
    let range = range_at(vec2i(in.clip.xy));
    let seen = view.eye + range * ray;
    let pixel = range * view.pixel_angle;
    let footprint = pixel * inverseSqrt(max(abs(ray.y), 0.04));
    let offset = seen.xz - in.lie.xy;
    let along = dot(offset, in.lie.zw) / dot(in.lie.zw, in.lie.zw);
    let place = vec2f(along, dot(offset, normalize(vec2f(-in.lie.w, in.lie.z))) / in.own.z);
    let body = saturate(1.0 - dot(place, place));
    if body <= 0.0 || any(seen.xz < vec2f(0.0)) || any(seen.xz > map_extent()) {
        return vec4f(0.0);
    }
    // What stands over the water, as a tree does, has none on it.
    let is_afloat = 1.0 - smoothstep(0.1 * grid.cell.x, 0.2 * grid.cell.x, abs(seen.y - rough_height(seen.xz)) - 2.0 * pixel);
    let share = water_share(wetness_at(seen.xz, seen.xz, footprint), footprint);

    // Holes open in it until only their rims are left. Rims too thin for a pixel give way to their mean.
    let blur = footprint / in.own.z;
    let coarse = pattern_along(GRAIN, place + 40.0 * in.own.xy, vec2f(1.0, 0.0), 11.0, blur);
    let bubbles = pattern_along(WAVES, place + 40.0 * in.own.yx, vec2f(0.8, 0.6), 2.3, blur).w;
    let thickness = body * in.color.a;
    let rims = 1.0 - smoothstep(0.0, 0.04 + 0.3 * thickness * thickness, abs(coarse.x + 0.12 * bubbles));
    let lace = mix(rims * saturate(0.8 + 1.5 * bubbles + coarse.w), 0.2 + 0.4 * thickness * thickness, smoothstep(0.08, 0.5, blur));
    let opacity = 0.75 * saturate(2.5 * thickness) * (0.06 + 0.94 * lace);
    return vec4f(in.color.rgb, 1.0) * opacity * is_afloat * share;
}
