// Draws spray where fast water runs down steep ground. It slides along the surface at half the water's speed, and
// drifts with the wind.

#import fields/water
#import render/particles/advect
#import render/particles/puff

const LIFETIME_SECONDS = 2.4;

// The range of downward speed times depth, in m²/s, over which spray fades in. That product is proportional to the
// power that the falling water releases on a square metre.
const SPRAY_ONSET_POWER = 0.4;
const SPRAY_FULL_POWER = 4.0;
// The range of slope along the flow over which spray fades in.
const SPRAY_ONSET_SLOPE = 0.2;
const SPRAY_FULL_SLOPE = 0.5;

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    // 11 is the spray's own random stream. `site.age` runs from 0 to 1 over `site.life` seconds.
    let site = particle_site(quad_number(index, instance), particles.side, 11u, LIFETIME_SECONDS);
    let cell = nearest_on_map(vec2i(site.map_pos / grid.cell));
    let velocity = velocity_at(cell);
    // The water's downward speed, in m/s. A deep flood on a gentle slope has as much power as a waterfall but throws no
    // spray, so the depth is capped and the slope is tested too.
    let fall = -dot(sample_slope(site.map_pos, FULL_DETAIL).gradient, velocity);
    let strength = smoothstep(SPRAY_ONSET_POWER, SPRAY_FULL_POWER, fall * min(water_at(cell).depth, 1.5))
        * smoothstep(SPRAY_ONSET_SLOPE, SPRAY_FULL_SLOPE, fall / max(length(velocity), 0.1));
    if strength <= 0.0 {
        return Varyings(CLIPPED_CORNER, vec2f(0.0), vec4f(0.0), vec4f(0.0), 0.0, 0.0);
    }
    let seconds = site.age * site.life;
    let map_pos = advect(site.map_pos, 0.5 * seconds, 0.0) + 0.3 * seconds * view.wind_direction * view.wind_speed;
    let radius = (0.4 * site.spacing + 3.0 * strength) * (0.6 + site.age);
    let position = vec3f(map_pos.x, bilinear_height(map_pos) + 0.7 * radius, map_pos.y);
    let color = seen_through(
        aerial_perspective_at(position, direct_light_at(position.y)),
        0.8 * particle_radiance_at(position),
    );
    return sprite(
        index,
        position,
        radius * normalize(view.up),
        radius,
        vec4f(color, 2.2 * strength * site.age * (1.0 - site.age)),
        site.random,
    );
}
