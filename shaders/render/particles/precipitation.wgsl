// Draws rain and snow in a box that wraps around the eye, when a cloud is overhead or a storm is on.

#import fields/rain
#import render/particles/sprite

// The side of the box, in metres.
const BOX_SIDE = 26.0;
// The precipitation rate at which every particle shows, in mm/h.
const SATURATING_RATE = 12.0;

// The terminal velocities of raindrops and of snowflakes, in m/s.
const RAIN_FALL_SPEED = 8.0;
const SNOW_FALL_SPEED = 1.0;

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let bits = hash(quad_number(index, instance) + 1u);
    let random = unpack4x8unorm(hash(~bits));
    // `random.x` can be exactly 1, so the factor makes every particle snow at a fraction of 1.
    let is_snow = random.x < 1.004 * particles.snow_fraction;
    let velocity = vec3f(
        view.wind_direction.x * view.wind_speed,
        -select(RAIN_FALL_SPEED, SNOW_FALL_SPEED, is_snow) * (0.8 + 0.4 * random.y),
        view.wind_direction.y * view.wind_speed,
    );
    // Each particle has a random place in the unit box, about which a snowflake wobbles.
    let start = vec3f(unpack2x16unorm(bits), unit_float(hash(bits)))
        + select(0.0, 0.008, is_snow) * sin(1.3 * view.time + 50.0 * random.yzw);
    let offset = BOX_SIDE * (fract(start + (velocity * view.time - view.eye) / BOX_SIDE) - 0.5);
    let position = view.eye + offset;

    // `overhead.rain` is the fraction of the clouds' full rain that falls here. It scales the steady rain too, so none
    // is drawn under a clear sky. As in `shown_rain_at`, the fringes of a cloud are dry.
    let overhead = cloud_cover_at(view.eye.xz, cloud_layer.width);
    // The rate is in mm/h, and fades to 0 a third of the way up the cloud layer. The fraction of the particles that
    // show is the square root of its ratio to `SATURATING_RATE`. Snow counts fourfold, so twice as many show.
    let under_cloud = (particles.steady_rain + particles.cloud_rain) * overhead.rain
        * smoothstep(0.2, 0.6, overhead.rain)
        * saturate(1.0 - 3.0 * cloud_height_fraction(view.eye.y));
    let rate = (under_cloud + particles.storm_rain) * select(1.0, 4.0, is_snow);
    // Particles also fade out toward the box's walls, where they wrap, and close to the eye.
    let visibility = saturate(20.0 * (sqrt(rate / SATURATING_RATE) - random.z) - 0.5)
        * (1.0 - smoothstep(0.35 * BOX_SIDE, 0.5 * BOX_SIDE, length(offset))) * smoothstep(0.8, 2.5, length(offset));
    let color = vec4f(0.9 * particle_radiance_at(position), visibility * select(0.6, 1.3, is_snow));
    // A raindrop is a streak as long as its motion in 2/45 s, and a snowflake is a disc 18 mm in radius.
    let half_length = select(velocity / 45.0, 0.018 * normalize(view.up), is_snow);
    let half_width = select(0.004, 0.018, is_snow);
    return sprite(index, position, half_length, half_width, color, random);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return vec4f(in.color.rgb, 1.0) * saturate(in.color.a * (1.0 - dot(in.quad, in.quad)))
        * soft_particle_fade(in);
}
