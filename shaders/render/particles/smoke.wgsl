// Draws smoke, which rises from the fire, leans with the wind and thins out.

#import render/firelight
#import render/particles/puff

const PUFFS_PER_SITE = 5u;
// At low detail this many of them are drawn, each more opaque.
const DRAFT_PUFFS = 3u;
const LIFETIME_SECONDS = 70.0;

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let number = quad_number(index, instance);
    // Smoke uses a lattice a quarter as fine as the flames', so it has a sixteenth of their sites. `site.age` runs from
    // 0 to 1 over a lifetime, and `site.random` is four random numbers from 0 to 1.
    let site = particle_site(number / PUFFS_PER_SITE, particles.side / 4u, number % PUFFS_PER_SITE, LIFETIME_SECONDS);
    let source = emission_at(site.map_pos, site.spacing).smoke
        * f32(number / PUFFS_PER_SITE < particles.side * particles.side / 16u);
    let puffs = select(DRAFT_PUFFS, PUFFS_PER_SITE, IS_DETAILED);
    if source <= 0.0 || number % PUFFS_PER_SITE >= puffs {
        return Varyings(CLIPPED_CORNER, vec2f(0.0), vec4f(0.0), vec4f(0.0), 0.0, 0.0);
    }
    // Each puff gets only a random part of the way along the plume, and `age` is how far it has come. The plume's
    // height, spread and radius are in metres, and are chosen for looks.
    let age = site.age * (0.3 + 0.7 * site.random.w);
    let plume_height = (120.0 + 220.0 * sqrt(source)) * pow(age, 0.8) * (0.6 + 0.6 * site.random.z);
    let map_pos =
        site.map_pos + LIFETIME_SECONDS * age
            * (1.3 * view.wind_direction * view.wind_speed + 1.6 * (site.random.xy - 0.5));
    let radius = 0.5 * site.spacing + 75.0 * age;
    let position = vec3f(
        map_pos.x,
        max(cell_height(site.map_pos) + plume_height, cell_height(map_pos)) + 0.5 * radius + 6.0,
        map_pos.y,
    );

    // Smoke pales as it ages, and the fire lights it from below.
    let radiance =
        mix(vec3f(0.05, 0.047, 0.045), vec3f(0.26, 0.27, 0.28), saturate(2.0 * age)) * particle_radiance_at(position)
        + 0.12 * firelight(site.map_pos) * exp(-plume_height / 70.0);
    let opacity = min(2.0 * source, 0.6) * smoothstep(0.0, 0.08, site.age) * (1.0 - site.age) * (1.0 - 0.6 * age)
        * f32(PUFFS_PER_SITE) / f32(puffs);
    return sprite(
        index,
        position,
        radius * normalize(view.up),
        radius,
        vec4f(seen_through(aerial_perspective_at(position, direct_light_at(position.y)), radiance), opacity),
        site.random,
    );
}
