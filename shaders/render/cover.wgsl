// Glacier ice and lava, which lie over whatever terrain type is under them. The unnamed factors are chosen for looks.

#import render/materials

const ICE_COLOR = vec3f(0.42, 0.53, 0.6);
const FIRN_COLOR = vec3f(0.78, 0.8, 0.83);
const CREVASSE_COLOR = vec3f(0.03, 0.13, 0.22);
const DEBRIS_COLOR = vec3f(0.1, 0.088, 0.075);
const BASALT_COLOR = vec3f(0.022, 0.02, 0.02);
const WEATHERED_BASALT_COLOR = vec3f(0.075, 0.052, 0.04);
// The ice's surface drops by about this many metres from one crevasse to the next.
const CREVASSE_DROP = 5.0;

// The members are the channels of `cover_texel`.
struct Cover {
    ice: f32,
    dirt: f32,
    basalt: f32,
    glow: f32,
}

fn unpack_cover(texel: vec4f) -> Cover {
    return Cover(texel.x, texel.y, texel.z, texel.w);
}

fn cover_at(map_pos: vec2f, footprint: f32) -> Cover {
    return unpack_cover(sample_cover(i32(HAS_FIRE), map_pos, footprint));
}

fn mix_materials(a: MaterialSample, b: MaterialSample, share: f32) -> MaterialSample {
    return MaterialSample(
        mix(a.albedo, b.albedo, share),
        normalize(mix(a.normal, b.normal, share)),
        mix(a.sky_visibility, b.sky_visibility, share),
        mix(a.specular, b.specular, share),
    );
}

// Lays ice over a material. Crevasses open where the surface steepens, and run across the flow, along its contours.
fn with_ice(under: MaterialSample, cover: Cover, position: vec3f, gradient: vec2f, footprint: f32) -> MaterialSample {
    let broad = pattern(GRAIN, position.xz, 613.0, footprint);
    let near = pattern(GRAIN, position.xz, 83.0, footprint);
    let rubble = pattern(STONES, position.xz, 37.0, footprint);
    let snow = smoothstep(-0.1, 0.5, -cover.dirt + 0.5 * broad.tone + 0.2 * near.height);
    let debris = smoothstep(0.15, 0.9, cover.dirt + 0.25 * near.tone + 0.15 * rubble.height) * (1.0 - snow);

    let slope = length(gradient);
    let phase = position.y / CREVASSE_DROP + 1.6 * broad.height + 0.35 * near.height;
    let patches = pattern(GRAIN, position.xz + 97.0 * floor(phase), 420.0, footprint).tone;
    let opening = 0.3 * smoothstep(0.06, 0.3, slope) * saturate(0.35 + 2.0 * patches + broad.tone - 0.5 * snow);
    // A crevasse that is narrower than a pixel only darkens it.
    let blur = max(footprint * slope / CREVASSE_DROP, 0.02);
    let crevasse = saturate((opening - abs(fract(phase) - 0.5)) / blur + 0.5) * min(2.0 * opening / blur, 1.0)
        * (1.0 - debris) * (1.0 - smoothstep(0.4, 1.0, blur));

    let clean = mix(ICE_COLOR * exp(0.25 * near.tone + 0.15 * broad.height), FIRN_COLOR, snow);
    let albedo = mix(clean, DEBRIS_COLOR * exp(0.6 * rubble.tone + 0.4 * near.height), debris);
    let bump = (0.25 - 0.2 * snow) * (near.slope + broad.slope) + 0.6 * debris * rubble.slope;
    let ice = MaterialSample(
        mix(albedo, CREVASSE_COLOR, 0.85 * crevasse),
        normal_from_gradient(gradient + bump),
        1.0 - 0.5 * crevasse,
        0.4 * (1.0 - debris),
    );
    return mix_materials(under, ice, smoothstep(0.3, 0.55, cover.ice + 0.2 * near.height));
}

// Lays basalt over a material. As it weathers it browns, and the ground under it shows through in patches.
fn with_basalt(under: MaterialSample, cover: Cover, position: vec3f, gradient: vec2f, footprint: f32) -> MaterialSample {
    let broad = pattern(GRAIN, position.xz, 331.0, footprint);
    let blocks = add_patterns(pattern(CRAGS, position.xz, 173.0, footprint), pattern(STONES, position.xz, 23.0, footprint));
    let weathering = saturate(1.6 * (1.0 - cover.basalt) + 0.15 + 0.5 * broad.tone) * (1.0 - saturate(8.0 * cover.glow));
    let basalt = MaterialSample(
        mix(BASALT_COLOR, WEATHERED_BASALT_COLOR, weathering) * exp(0.4 * blocks.tone + 0.3 * blocks.height),
        normal_from_gradient(gradient + 0.6 * blocks.slope),
        saturate(1.0 + 0.3 * blocks.height),
        0.1,
    );
    return mix_materials(under, basalt, smoothstep(0.05, 0.5, cover.basalt * (1.0 + broad.height + 0.4 * blocks.height)));
}

// The light that molten lava gives off, relative to the picture's white. Only the cracks in its crust glow as it cools.
fn lava_glow(cover: Cover, position: vec3f, footprint: f32) -> vec3f {
    let plates = pattern(CRAGS, position.xz, max(140.0, 90.0 * footprint), footprint);
    let drift = pattern(GRAIN, position.xz, max(260.0, 170.0 * footprint), footprint);
    let heat = smoothstep(0.3, 1.25, cover.glow * (1.0 - 0.55 * plates.height + 0.35 * drift.tone));
    return heat * heat * vec3f(2.2, 0.08 + 0.5 * heat * heat, 0.03 * heat * heat * heat);
}

fn with_cover(under: MaterialSample, cover: Cover, position: vec3f, gradient: vec2f, footprint: f32) -> MaterialSample {
    var material = under;
    if HAS_LAVA {
        material = with_basalt(material, cover, position, gradient, footprint);
    }
    if HAS_ICE {
        material = with_ice(material, cover, position, gradient, footprint);
    }
    return material;
}
