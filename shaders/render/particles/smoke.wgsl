// Smoke rises from the fire, leans with the wind and thins.

#import render/firelight
#import render/particles/puff

const PUFFS = 5u;
const SECONDS = 70.0;

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let number = 64u * instance + index / 4u;
    let site = site_of(number / PUFFS, swarm.side / 4u, number % PUFFS, SECONDS);
    let source = burning_at(site.metres, site.spacing).z * f32(number / PUFFS < swarm.side * swarm.side / 16u);
    let age = site.age * (0.3 + 0.7 * site.chance.w);
    let risen = (120.0 + 220.0 * sqrt(source)) * pow(age, 0.8) * (0.6 + 0.6 * site.chance.z);
    let metres = site.metres + SECONDS * age * (1.3 * view.wind.xy * view.wind.z + 1.6 * (site.chance.xy - 0.5));
    let radius = 0.5 * site.spacing + 75.0 * age;
    let position = vec3f(metres.x, max(cell_height(site.metres) + risen, cell_height(metres)) + 0.5 * radius + 6.0, metres.y);

    let radiance = mix(vec3f(0.05, 0.047, 0.045), vec3f(0.26, 0.27, 0.28), saturate(2.0 * age)) * scattered_at(position) + 0.12 * firelight(site.metres) * exp(-risen / 70.0);
    let opacity = min(3.0 * source, 0.8) * smoothstep(0.0, 0.08, site.age) * (1.0 - site.age) * (1.0 - 0.6 * age);
    return sprite(index, position, radius * normalize(view.up), radius, vec4f(display_through(veil_at(position, beam_at(position.y)), radiance), opacity), site.chance);
}
