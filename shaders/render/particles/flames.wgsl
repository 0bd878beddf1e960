// Draws tongues of flame, and the embers that fly up from them.

#import render/firelight
#import render/particles/sprite
#import render/patterns

// Each lattice site has two flames and one ember.
const PARTICLES_PER_SITE = 3u;

// The mean lifetimes of the two kinds of particle, in seconds.
const FLAME_LIFETIME = 1.3;
const EMBER_LIFETIME = 6.0;

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let number = quad_number(index, instance);
    let is_ember = number % PARTICLES_PER_SITE == 2u;
    // Each of a site's three particles has its own random stream. `site.age` runs from 0 to 1 over a lifetime.
    let site = particle_site(
        number / PARTICLES_PER_SITE,
        particles.side,
        7u + number % PARTICLES_PER_SITE,
        select(FLAME_LIFETIME, EMBER_LIFETIME, is_ember),
    );
    let fire = emission_at(site.map_pos, FULL_DETAIL);
    if fire.flames <= 0.0 {
        return Varyings(CLIPPED_CORNER, vec2f(0.0), vec4f(0.0), vec4f(0.0), 0.0, 0.0);
    }
    let base = vec3f(site.map_pos.x, bilinear_height(site.map_pos), site.map_pos.y);
    let downwind = vec3f(view.wind_direction.x, 0.0, view.wind_direction.y) * view.wind_speed;
    let transmittance = aerial_perspective_at(base, vec3f(0.0)).transmittance.r;
    // The flame's height in metres: about 2.5 in the open and 34 more under full tree cover, and taller where the sites
    // are far apart. These numbers, and those of the motion below, are chosen for looks.
    let height =
        (2.5 * fire.flames + 34.0 * fire.crown_flames + 0.3 * site.spacing * fire.flames)
            * (0.35 + 0.9 * site.random.z * site.random.z);
    // After the index, `sprite` takes the centre, the half length as a vector, the half width, the colour with its
    // opacity, and four values for the fragment stage: a noise offset (xy), and 1 for a flame (z).
    if is_ember {
        let position = base
            + 6.0 * site.age * (downwind + (site.random.xzy - vec3f(0.5, 0.0, 0.5)) * vec3f(5.0, 7.0, 5.0))
            + vec3f(0.0, height, 0.0) + sin(9.0 * site.age + 40.0 * site.random.xyz);
        return sprite(
            index,
            position,
            normalize(downwind + vec3f(0.0, 4.0, 0.0)) * 0.5,
            0.12,
            vec4f(0.0, 0.0, 0.0, 4.0 * transmittance * fire.flames * (1.0 - site.age)),
            vec4f(site.random.xy, 0.0, 1.0),
        );
    }
    let up = normalize(vec3f(0.0, 12.0, 0.0) + downwind) * 0.5 * height * (0.7 + 0.6 * site.age);
    let opacity = transmittance * min(3.0 * fire.flames, 1.0) * 4.0 * site.age * (1.0 - site.age);
    return sprite(
        index,
        base + up * (0.8 + 0.5 * site.age),
        up,
        0.16 * height + 0.25 * site.spacing * fire.flames,
        vec4f(0.0, 0.0, 0.0, opacity),
        vec4f(site.random.xy, 1.0, 0.0),
    );
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    // `is_flame` is 0 for an ember, which is a plain streak.
    let noise_offset = in.custom.xy;
    let is_flame = in.custom.z;
    let up = 0.5 + 0.5 * in.quad.y;
    // Two independent noises scroll up the flame: x varies its heat, and y sways it sideways.
    let turbulence = is_flame
        * (
            textureSampleLevel(
                patterns,
                tiling,
                noise_offset + vec2f(0.13, 0.1) * in.quad - vec2f(0.0, 0.22 * view.time),
                GRAIN,
                1.5,
            ).xw
                - 0.5
        );
    // A flame narrows to a quarter of its width at the top. Its heat, from 0 to 1, falls toward the top and the edges.
    let across = abs(in.quad.x + 1.3 * up * turbulence.y) / mix(1.0, 1.0 - 0.75 * up, is_flame);
    let heat = saturate(
        (1.0 - across * across) * (1.0 - in.quad.y * in.quad.y) * (1.0 - 0.5 * up * is_flame)
            * (1.0 + 2.6 * turbulence.x)
            - 0.08,
    ) * (1.0 - smoothstep(0.7, 1.0, abs(in.quad.x)));
    // The colour runs from red through orange to yellow with heat, as a black body's does.
    let color = (0.7 + 2.6 * heat) * vec3f(1.0, 0.06 + 0.3 * heat * heat, 0.003 + 0.012 * heat * heat * heat);
    // The colour is premultiplied, so an alpha under 1 makes the flame partly additive.
    return vec4f(color, 0.75) * saturate(in.color.a * smoothstep(0.0, 0.45, heat)) * soft_particle_fade(in);
}
