// Spray, where fast water runs down steep ground. It leaves with the water and slides along the surface.

#import fields/water
#import render/particles/drift
#import render/particles/puff

const SECONDS = 2.4;

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let site = site_of(64u * instance + index / 4u, swarm.side, 11u, SECONDS);
    let cell = nearest_on_map(vec2i(site.metres / grid.cell));
    let velocity = velocity_at(cell);
    // The metres that it falls in a second. A deep flood on a gentle slope has as much power, and throws no spray.
    let fall = -dot(sample_map(slopes, site.metres, 0.0).xy, velocity);
    let strength = smoothstep(0.4, 4.0, fall * min(water_at(cell).depth, 1.5)) * smoothstep(0.2, 0.5, fall / max(length(velocity), 0.1));
    if strength <= 0.0 {
        return Varyings(UNSEEN, vec4f(0.0), vec4f(0.0), vec4f(0.0));
    }
    let seconds = site.age * site.life;
    let metres = drifted(site.metres, 0.5 * seconds, 0.0) + 0.3 * seconds * view.wind.xy * view.wind.z;
    let radius = (0.4 * site.spacing + 3.0 * strength) * (0.6 + site.age);
    let position = vec3f(metres.x, rough_height(metres) + 0.7 * radius, metres.y);
    let color = display_through(veil_at(position, beam_at(position.y)), 0.8 * scattered_at(position));
    return sprite(index, position, radius * normalize(view.up), radius, vec4f(color, 2.2 * strength * site.age * (1.0 - site.age)), site.chance);
}
