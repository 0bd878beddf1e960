// Tongues of flame, and the embers that fly up from them.

#import render/firelight
#import render/particles/sprite
#import render/patterns

// Two tongues and an ember.
const EACH = 3u;

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let number = 64u * instance + index / 4u;
    let is_ember = number % EACH == 2u;
    let site = site_of(number / EACH, swarm.side, 7u + number % EACH, select(1.3, 6.0, is_ember));
    let fire = burning_at(site.metres, 0.0);
    let foot = vec3f(site.metres.x, rough_height(site.metres), site.metres.y);
    let downwind = vec3f(view.wind.x, 0.0, view.wind.y) * view.wind.z;
    let through = veil_at(foot, vec3f(0.0)).through.r;
    let height = (2.5 * fire.x + 34.0 * fire.w + 0.3 * site.spacing * fire.x) * (0.35 + 0.9 * site.chance.z * site.chance.z);
    if is_ember {
        let position = foot + 6.0 * site.age * (downwind + (site.chance.xzy - vec3f(0.5, 0.0, 0.5)) * vec3f(5.0, 7.0, 5.0)) + vec3f(0.0, height, 0.0) + sin(9.0 * site.age + 40.0 * site.chance.xyz);
        return sprite(index, position, normalize(downwind + vec3f(0.0, 4.0, 0.0)) * 0.5, 0.12, vec4f(0.0, 0.0, 0.0, 4.0 * through * fire.x * (1.0 - site.age)), vec4f(site.chance.xy, 0.0, 1.0));
    }
    let up = normalize(vec3f(0.0, 12.0, 0.0) + downwind) * 0.5 * height * (0.7 + 0.6 * site.age);
    let opacity = through * min(3.0 * fire.x, 1.0) * 4.0 * site.age * (1.0 - site.age);
    return sprite(index, foot + up * (0.8 + 0.5 * site.age), up, 0.16 * height + 0.25 * site.spacing * fire.x, vec4f(0.0, 0.0, 0.0, opacity), vec4f(site.chance.xy, 1.0, 0.0));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let up = 0.5 + 0.5 * in.place.y;
    let licks = in.own.z * (textureSampleLevel(patterns, tiling, in.own.xy + vec2f(0.13, 0.1) * in.place.xy - vec2f(0.0, 0.22 * view.time), GRAIN, 1.5).xw - 0.5);
    let across = abs(in.place.x + 1.3 * up * licks.y) / mix(1.0, 1.0 - 0.75 * up, in.own.z);
    let heat = saturate((1.0 - across * across) * (1.0 - in.place.y * in.place.y) * (1.0 - 0.5 * up * in.own.z) * (1.0 + 2.6 * licks.x) - 0.08) * (1.0 - smoothstep(0.7, 1.0, abs(in.place.x)));
    // From red through orange to yellow, as a hotter body glows.
    let color = vec3f(1.0, 0.2 + 0.62 * heat, 0.02 + 0.3 * heat * heat * heat);
    return vec4f(color, 0.75) * saturate(in.color.a * smoothstep(0.0, 0.45, heat)) * softness(in);
}
