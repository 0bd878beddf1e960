// What all particles share. None has any state: each is a function of its place on a lattice and of the time.

#import noise/hash
#import render/quads
#import render/ranges
#import render/relief
#import render/vapour/volume
#import render/veil

struct Swarm {
    // Sites on a side of the lattice over the map.
    side: u32,
    // The share of what falls that is snow.
    frozen: f32,
    // In mm an hour: that which falls everywhere, and under the thickest cloud.
    rain: vec2f,
    // In seconds.
    foam_life: f32,
}

@group(0) @binding(auto) var<uniform> swarm: Swarm;

// A corner that is clipped away.
const UNSEEN = vec4f(2.0, 2.0, 2.0, 1.0);

struct Varyings {
    @builtin(position) clip: vec4f,
    // From -1 to 1; the metres ahead of the eye; and those over which it fades into what it meets.
    @location(0) place: vec4f,
    // As the picture shows it, and how much it hides.
    @location(1) color: vec4f,
    // Four numbers of its own.
    @location(2) @interpolate(flat) own: vec4f,
}

struct Site {
    metres: vec2f,
    spacing: f32,
    // From 0 to 1 over its life, which is in seconds.
    age: f32,
    life: f32,
    chance: vec4f,
}

// Sites are drawn from far to near. One is somewhere else in its square in each of its lives, which last about `seconds`.
fn site_of(number: u32, side: u32, stream: u32, seconds: f32) -> Site {
    let turned = vec2u(number % side, number / side);
    let order = select(turned, turned.yx, abs(view.forward.x) > abs(view.forward.z));
    let square = vec2i(select(order, side - 1u - order, view.forward.xz > vec2f(0.0)));
    let bits = hash_cell(square, stream);
    let life = seconds * (0.8 + 0.4 * unit_float(hash(bits)));
    let lives = view.time / life + unit_float(bits);
    let birth = hash(bits + u32(lives));
    let spacing = map_extent() / f32(side);
    return Site((vec2f(square) + unpack2x16unorm(birth)) * spacing, max(spacing.x, spacing.y), fract(lives), life, unpack4x8unorm(hash(birth)));
}

// `up` is half its length, and `half_width` is in metres. One under a pixel wide is drawn wider, and fainter.
fn sprite(index: u32, centre: vec3f, up: vec3f, half_width: f32, color: vec4f, own: vec4f) -> Varyings {
    let corner = quad_corner(index);
    let offset = centre - view.eye;
    let sizes = vec2f(half_width, max(length(up), 1e-6));
    let drawn = max(sizes, vec2f(0.8 * view.pixel_angle * length(offset)));
    let aside = normalize(cross(offset, up) + 1e-9);
    let clip = view.to_clip * vec4f(offset + corner.x * drawn.x * aside + corner.y * drawn.y / sizes.y * up, 1.0);
    let opacity = color.a * sizes.x * sizes.y / (drawn.x * drawn.y) * smoothstep(0.5, 2.0, length(offset) / drawn.x);
    return Varyings(select(UNSEEN, clip, opacity > 0.003), vec4f(corner, clip.w, drawn.x), vec4f(color.rgb, opacity), own);
}

// It fades as it nears whatever is behind it, so it has no edge where it meets the ground.
fn softness(in: Varyings) -> f32 {
    return saturate((ahead_at(vec2i(in.clip.xy)) - in.place.z) / in.place.w);
}

// The light on droplets or smoke, which scatter mostly forward.
fn scattered_at(position: vec3f) -> vec3f {
    let lit = unclouded(position) * lit_above(shadows_at(position.xz, 0.0), max(position.y - cell_height(position.xz), 0.0));
    return skylight.above + beam_at(position.y) * lit * (0.45 + 0.7 * exp(3.0 * (dot(normalize(position - view.eye), daylight.light) - 1.0)));
}
