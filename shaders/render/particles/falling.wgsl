// Rain and snow, in a box around the eye, wherever a cloud is over it.

#import fields/rain
#import render/particles/sprite

const BOX = 26.0;
// Every particle shows at this many mm an hour.
const HEAVIEST = 12.0;

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let bits = hash(64u * instance + index / 4u + 1u);
    let chance = unpack4x8unorm(hash(~bits));
    let is_snow = chance.x < 1.004 * swarm.frozen;
    let velocity = vec3f(view.wind.x * view.wind.z, -select(8.0, 1.0, is_snow) * (0.8 + 0.4 * chance.y), view.wind.y * view.wind.z);
    let start = vec3f(unpack2x16unorm(bits), unit_float(hash(bits))) + select(0.0, 0.008, is_snow) * sin(1.3 * view.time + 50.0 * chance.yzw);
    let offset = BOX * (fract(start + (velocity * view.time - view.eye) / BOX) - 0.5);
    let position = view.eye + offset;

    let overhead = overcast_at(view.eye.xz, cloudscape.width);
    let rate = (swarm.rain.x + swarm.rain.y) * overhead.y * saturate(1.0 - 3.0 * cloud_level(view.eye.y)) * select(1.0, 4.0, is_snow);
    let shows = saturate(20.0 * (sqrt(rate / HEAVIEST) - chance.z) - 0.5) * (1.0 - smoothstep(0.35 * BOX, 0.5 * BOX, length(offset))) * smoothstep(0.8, 2.5, length(offset));
    let color = vec4f(display(0.9 * scattered_at(position)), shows * select(0.6, 1.3, is_snow));
    return sprite(index, position, select(velocity / 45.0, 0.018 * normalize(view.up), is_snow), select(0.004, 0.018, is_snow), color, chance);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return vec4f(in.color.rgb, 1.0) * saturate(in.color.a * (1.0 - dot(in.place.xy, in.place.xy))) * softness(in);
}
