// Code that all particles share. Particles are stateless: each is a function of its lattice site and of the time.

#import noise/hash
#import render/aerial_perspective
#import render/clouds/volume
#import render/heightfield
#import render/quads
#import render/scene_depth

// The settings of all particle systems.
struct ParticleParams {
    // The number of sites on a side of the lattice over the map.
    side: u32,
    // The fraction of precipitation that is snow.
    snow_fraction: f32,
    // Precipitation in mm/h: the world's steady rate, and the extra rate under the thickest cloud.
    steady_rain: f32,
    cloud_rain: f32,
    // The rate of a storm, which falls under any sky.
    storm_rain: f32,
    // The lifetime of foam, in seconds.
    foam_life: f32,
}

@group(0) @binding(auto) var<uniform> particles: ParticleParams;

// A position outside the clip volume, for the corners of sprites that must not show.
const CLIPPED_CORNER = vec4f(2.0, 2.0, 2.0, 1.0);

struct Varyings {
    @builtin(position) clip: vec4f,
    // The position in the quad, from -1 to 1.
    @location(0) quad: vec2f,
    // The radiance (rgb) and the opacity (a).
    @location(1) color: vec4f,
    // Four values that each kind of particle uses in its own way.
    @location(2) @interpolate(flat) custom: vec4f,
    // The depth along the view axis, in metres.
    @location(3) view_depth: f32,
    // The particle fades out over this many metres in front of a surface.
    @location(4) fade_distance: f32,
}

// Where a particle spawned, and how old it is.
struct ParticleSite {
    map_pos: vec2f,
    // The side of a lattice square, in metres.
    spacing: f32,
    // `age` runs from 0 to 1 over the particle's `life`, which is in seconds.
    age: f32,
    life: f32,
    // Four random numbers from 0 to 1, which are new for each life.
    random: vec4f,
}

// Returns the site of particle `number` in a lattice of `side` × `side` squares over the map. The numbers run roughly
// from far to near, for blending. A particle respawns at a new point of its square after each life of about `seconds`.
// `stream` seeds the hash.
fn particle_site(number: u32, side: u32, stream: u32, seconds: f32) -> ParticleSite {
    let turned = vec2u(number % side, number / side);
    let order = select(turned, turned.yx, abs(view.forward.x) > abs(view.forward.z));
    let square = vec2i(select(order, side - 1u - order, view.forward.xz > vec2f(0.0)));
    let bits = hash_cell(square, stream);
    let life = seconds * (0.8 + 0.4 * unit_float(hash(bits)));
    let lives = view.time / life + unit_float(bits);
    let birth = hash(bits + u32(lives));
    let spacing = map_extent() / f32(side);
    return ParticleSite(
        (vec2f(square) + unpack2x16unorm(birth)) * spacing,
        max(spacing.x, spacing.y),
        fract(lives),
        life,
        unpack4x8unorm(hash(birth)),
    );
}

// Builds one corner of a sprite. `up` is its half length as a vector, and `half_width` is in metres. A sprite under 1.6
// pixels wide or long is enlarged to that, and made fainter by the ratio of the areas.
fn sprite(index: u32, centre: vec3f, up: vec3f, half_width: f32, color: vec4f, custom: vec4f) -> Varyings {
    let corner = quad_corner(index);
    let offset = centre - view.eye;
    let sizes = vec2f(half_width, max(length(up), 1e-6));
    let drawn = max(sizes, vec2f(0.8 * view.pixel_angle * length(offset)));
    let right = normalize(cross(offset, up) + 1e-9);
    let clip = view.to_clip * vec4f(offset + corner.x * drawn.x * right + corner.y * drawn.y / sizes.y * up, 1.0);
    // It also fades when it is so near the eye that it would fill the view.
    let opacity = color.a * sizes.x * sizes.y / (drawn.x * drawn.y) * smoothstep(0.5, 2.0, length(offset) / drawn.x);
    return Varyings(
        select(CLIPPED_CORNER, clip, opacity > 0.003),
        corner,
        vec4f(color.rgb, opacity),
        custom,
        clip.w,
        drawn.x,
    );
}

// Fades a particle as it nears the depth buffer, so that it has no hard edge where it meets the ground.
fn soft_particle_fade(in: Varyings) -> f32 {
    return saturate((view_depth_at(vec2i(in.clip.xy)) - in.view_depth) / in.fade_distance);
}

// Returns the radiance of white droplets or smoke, which scatter mostly forward. The weights of the even part and of
// the forward lobe are chosen for looks.
fn particle_radiance_at(position: vec3f) -> vec3f {
    let lit = cloud_transmittance(position)
        * light_visibility_above(
            terrain_shadow_at(position.xz, ON_MAP),
            max(position.y - cell_height(position.xz), 0.0),
        );
    return skylight.above
        + direct_light_at(position.y) * lit
            * (0.45 + 0.7 * exp(3.0 * (dot(normalize(position - view.eye), daylight.to_light) - 1.0)));
}
