// Draws a lightning bolt: a bright streak for each segment, and a glow around it.

#import fields/rain
#import render/particles/sprite

// One bolt. `base` is the map position that it strikes, and `cloud_layer_width` is the width of the cloud domain, in
// metres.
struct LightningBolt {
    base: vec2f,
    // The cosine and sine of the bolt's rotation about the vertical.
    turn: vec2f,
    // The height at which the bolt starts, in metres.
    top: f32,
    // The fraction of the flash's duration that has passed.
    age: f32,
    // The bolt shows only if the cloud cover over it is at least this fraction.
    min_cloud_cover: f32,
    cloud_layer_width: f32,
}

@group(0) @binding(auto) var<storage> bolt: LightningBolt;
// Each segment's two ends (xyz), in bolt heights from its base. The first w is its strength: 1 on the main channel.
@group(0) @binding(auto) var<storage> links: array<mat2x4f>;

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    // Each segment has two sprites: an even one for its glow, and an odd one for its streak.
    let number = quad_number(index, instance);
    let link = links[min(number / 2u, arrayLength(&links) - 1u)];
    let base = vec3f(bolt.base.x, bilinear_height(bolt.base), bolt.base.y);
    let height = max(bolt.top - base.y, 0.03 * map_extent().x);
    let rotation = mat3x3f(bolt.turn.x, 0.0, bolt.turn.y, 0.0, 1.0, 0.0, -bolt.turn.y, 0.0, bolt.turn.x) * height;
    let middle = 0.5 * (link[0].xyz + link[1].xyz);
    let centre = base + rotation * middle;
    let is_there =
        number / 2u < arrayLength(&links)
            && cloud_cover_at(bolt.base, bolt.cloud_layer_width).fraction >= bolt.min_cloud_cover;

    // Side branches flash once, and the main channel flickers with its return strokes.
    let strength = link[0].w;
    let flicker = select(exp(-4.0 * bolt.age), (1.0 - bolt.age) * (0.7 + 0.3 * cos(25.0 * bolt.age)), strength == 1.0);
    // Haze dims the bolt by only the square root of its transmittance, so that it shows through rain. The widths,
    // colours and opacities below are chosen for looks.
    let power = f32(is_there) * flicker * sqrt(aerial_perspective_at(centre, vec3f(0.0)).transmittance.r);
    if number % 2u == 0u {
        // The first segment lights the cloud. Many faint glows would band, so only some of the others have one.
        let radius = height * select(0.13, 1.1, number == 0u);
        let glow = select(0.14 * f32(strength == 1.0 && hash(number) % 3u == 0u), 0.5, number == 0u);
        return sprite(
            index,
            centre,
            radius * normalize(view.up),
            radius,
            vec4f(0.3, 0.3, 0.55, power * glow),
            vec4f(0.0),
        );
    }
    let half_width = height * (0.001 + 0.003 * strength);
    let along = 0.5 * rotation * (link[0].xyz - link[1].xyz);
    // The streak fades out over the top 12% of the bolt, where it enters the cloud.
    let opacity = power * (0.45 + 1.6 * strength) * (1.0 - smoothstep(0.88, 1.0, middle.y));
    return sprite(
        index,
        centre,
        along + half_width * normalize(along + 1e-9),
        half_width,
        vec4f(vec3f(2.0, 2.0, 3.2) * opacity, opacity),
        vec4f(1.0),
    );
}

// `custom.x` is 1 for a streak and 0 for a glow. The alpha of 0 makes premultiplied blending additive.
@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let is_streak = in.custom.x > 0.0;
    let off = in.quad * in.quad;
    // A glow is round, with a peak at its centre. A streak keeps its brightness almost to its ends, so that segments
    // join.
    let body = saturate(1.0 - off.x - select(off.y, off.y * off.y * off.y, is_streak));
    let core = select(exp(-4.0 * (1.0 - body)), body, is_streak);
    return vec4f(in.color.rgb * in.color.a * body * core * soft_particle_fade(in), 0.0);
}
