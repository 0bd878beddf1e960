// Glacier ice and lava, which lie over whatever terrain type is under them. The unnamed factors are chosen for looks.

#import render/materials

const ICE_COLOR = vec3f(0.36, 0.48, 0.56);
const FIRN_COLOR = vec3f(0.78, 0.8, 0.83);
const CREVASSE_COLOR = vec3f(0.03, 0.13, 0.22);
const DEBRIS_COLOR = vec3f(0.1, 0.088, 0.075);
const BASALT_COLOR = vec3f(0.022, 0.02, 0.02);
const WEATHERED_BASALT_COLOR = vec3f(0.075, 0.052, 0.04);
// The tile size of the pattern of the clinker on a lava flow, in metres.
const CLINKER_TILE = 5.3;
// The ice's surface drops by about this many metres from one crevasse to the next.
const CREVASSE_DROP = 3.0;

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
        mix(a.roughness, b.roughness, share),
    );
}

// Lays ice over a material. Crevasses open where the surface steepens, and run across the flow, along its contours.
fn with_ice(under: MaterialSample, cover: Cover, position: vec3f, gradient: vec2f, footprint: f32) -> MaterialSample {
    let broad = pattern(GRAIN, position.xz, 613.0, footprint);
    let near = pattern(GRAIN, position.xz, 83.0, footprint);
    let rubble = pattern(STONES, position.xz, 37.0, footprint);
    let snow = smoothstep(-0.1, 0.5, -cover.dirt + 0.25 * broad.tone + 0.1 * near.height);
    let debris = smoothstep(0.1, 0.75, cover.dirt + 0.25 * near.tone + 0.15 * rubble.height) * (1.0 - snow);

    let slope = length(gradient);
    let sway = pattern(GRAIN, position.xz, 1500.0, max(footprint, 22.0));
    let phase = position.y / CREVASSE_DROP + 1.5 * sway.height + 0.25 * near.height;
    let breaks = pattern(GRAIN, position.xz + 97.0 * floor(phase), 900.0, max(footprint, 12.0)).tone;
    let opening = 0.22 * smoothstep(0.03, 0.2, slope) * saturate(0.3 + 2.6 * breaks + 1.5 * sway.tone - 0.7 * snow);
    // A crevasse that is narrower than a pixel only darkens it.
    let blur = max(footprint * slope / CREVASSE_DROP, 0.02);
    let crevasse = saturate((opening - abs(fract(phase) - 0.5)) / blur + 0.5) * min(2.0 * opening / blur, 1.0)
        * (1.0 - debris) * (1.0 - smoothstep(0.4, 1.0, blur));

    // From near, melting has left hollows in the ice and the snow, and the debris is gravel.
    var fine = Pattern();
    if IS_DETAILED && cover.ice > 0.0 {
        fine = add_patterns(pattern(STONES, position.xz, 4.7, footprint), pattern(GRAIN, position.xz, 9.1, footprint));
    }
    let tone = 0.1 * near.tone + 0.1 * broad.height + 0.12 * fine.height - 0.5 * max(cover.dirt, 0.0);
    let clean = mix(ICE_COLOR * exp(tone), FIRN_COLOR * exp(0.06 * (fine.height + near.height) - 0.05), snow);
    let albedo = mix(clean, DEBRIS_COLOR * exp(0.6 * rubble.tone + 0.4 * (near.height + fine.height)), debris);
    let bump = (0.14 - 0.06 * snow) * (near.slope + broad.slope) + 0.6 * debris * rubble.slope
        + (0.4 * debris - 0.13) * fine.slope;
    let ice = MaterialSample(
        mix(albedo, CREVASSE_COLOR, 0.85 * crevasse),
        normal_from_gradient(gradient + bump),
        1.0 - 0.5 * crevasse,
        0.4 * (1.0 - debris),
        DRY_ROUGHNESS,
    );
    return mix_materials(under, ice, smoothstep(0.3, 0.55, cover.ice + 0.2 * near.height));
}

// Lays basalt over a material. As it weathers it browns, and the ground under it shows through in patches.
fn with_basalt(bare: MaterialSample, cover: Cover, position: vec3f, gradient: vec2f, footprint: f32) -> MaterialSample {
    let broad = pattern(GRAIN, position.xz, 331.0, footprint);
    let normal = normal_from_gradient(gradient);
    // A loop whose count varies is not unrolled, and so takes few registers. Its last octave is the clinker.
    let octaves = select(0, select(1, 3, IS_DETAILED), cover.basalt > 0.0);
    var blocks = TriplanarSample();
    for (var octave = 0; octave < octaves; octave++) {
        let blend = triplanar_blend(normal) * select(1.0, 1.5, octave == 2);
        let size = vec3f(173.0, 23.0, CLINKER_TILE)[octave];
        blocks = add_triplanar_octave(blocks, select(CRAGS, STONES, octave == 1), position, blend, size, footprint);
    }
    let weathering =
        saturate(1.6 * (1.0 - cover.basalt) + 0.15 + 0.5 * broad.tone) * (1.0 - saturate(8.0 * cover.glow));
    let basalt = MaterialSample(
        mix(BASALT_COLOR, WEATHERED_BASALT_COLOR, weathering) * exp(0.4 * blocks.tone + 0.3 * blocks.height),
        bumped(normal, 0.6 * blocks.slope),
        saturate(1.0 + 0.3 * blocks.height),
        0.1,
        DRY_ROUGHNESS,
    );
    let share = smoothstep(0.05, 0.5, cover.basalt * (1.0 + broad.height + 0.4 * blocks.height));
    return mix_materials(bare, basalt, share);
}

// The light that molten lava gives off, relative to the picture's white. Only the cracks in its crust glow as it cools.
fn lava_glow(cover: Cover, position: vec3f, footprint: f32) -> vec3f {
    let plates = pattern(GRAIN, position.xz, 230.0, max(footprint, 2.0));
    let rafts = pattern(GRAIN, position.xz, 900.0, 3.0 * footprint);
    let heat = cover.glow * (1.0 + 0.3 * rafts.height);
    // The cracks are the zero crossings of two noises. From afar they blur into an even, dull red.
    let width = 0.03 + 0.3 * heat * heat * heat;
    // From near, clinker makes their edges ragged.
    let clinker = pattern(CRAGS, position.xz, CLINKER_TILE, footprint).height;
    let sharp = 1.0 - smoothstep(0.0, width, min(abs(plates.height), abs(plates.tone)) + 0.05 * clinker);
    let cracks = mix(sharp, 1.5 * width, smoothstep(1.5, 4.0, footprint));
    // Its lumps are cooler than the gaps between them.
    let exposed = 0.8 * (smoothstep(0.7, 1.05, heat) + cracks * smoothstep(0.2, 0.7, heat)) * exp(-1.3 * clinker);
    return exposed * exposed * vec3f(0.8, 0.025 + 0.06 * exposed * exposed, 0.001);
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
