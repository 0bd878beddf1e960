// The packed record of a visible plant, as the draw lists hold it.

#import gpu/bfloat16
#import gpu/rgb9e5
#import noise/interleaved_gradient
#import render/view

// Each instance of a draw call holds this many quads, of one mesh or of as many impostors. It must match `CHUNK` in
// `render/quads.rs`.
const CHUNK = 64u;
// The number of models of each species.
const SPECIMENS = 5u;
// The table of models starts with those of the ground cover: tussocks, flowers and turf.
const GROUND_COVER_MODELS = 3u * SPECIMENS;
// A quad starts to fade in when the LOD detail times this factor reaches its rank. A quad's rank is the level of detail
// (LOD), from 0 to 1, at which it is drawn in full.
const LOD_FADE_LEAD = 1.15;

// A visible plant. `base` is the world position of the foot of its stem.
struct Instance {
    base: vec3f,
    // Metres per model unit.
    size: f32,
    // xy: the packed `InstanceStyle`. z: the air's transmittance (three bytes) and the sky visibility. w: the direct
    // light's visibility at the base and at the top, the canopy cover, and the eye's adaptation to shade.
    // `render/vegetation/instance_prepass` writes z and w.
    style: vec4u,
    // The inscatter (x) and the direct light (y), as RGB9E5. z: the packed `InstanceSeason`, or for ground cover the
    // ground's gradient. w: the result of `pack_bounds_and_opacity`.
    light: vec4u,
}

// How the season changes an instance.
struct InstanceSeason {
    // The leaves' new albedo, for each unit of green in their own.
    recolor: vec3f,
    // How far that replaces their own, from 0 to 1.
    recoloring: f32,
    // The fraction of its leaves that it has.
    leaves: f32,
    // The snow on its boughs, from 0 to 1.
    snow: f32,
}

const NO_SEASON = InstanceSeason(vec3f(0.0), 0.0, 1.0, 0.0);
// The albedo of bare twigs as they blend from afar, and the fraction of the leafy crown that they fill.
const TWIG_COLOR = vec3f(0.085, 0.066, 0.052);
const TWIG_COVERAGE = 0.4;
const BOUGH_SNOW_COLOR = vec3f(0.7, 0.72, 0.76);

// The top 18 bits hold the square root of a sixteenth of `recolor`, and the other members have 5, 5 and 4 bits.
fn pack_season(season: InstanceSeason) -> u32 {
    let color = vec3u(63.0 * sqrt(saturate(season.recolor / 16.0)) + 0.5) << vec3u(26u, 20u, 14u);
    let shares = vec3u(vec3f(season.recoloring, season.leaves, season.snow) * vec3f(31.0, 31.0, 15.0) + 0.5);
    return color.r | color.g | color.b | (shares.x << 9u) | (shares.y << 4u) | shares.z;
}

fn unpack_season(word: u32) -> InstanceSeason {
    let roots = vec3f((vec3u(word) >> vec3u(26u, 20u, 14u)) & vec3u(63u)) / 63.0;
    let shares = vec3f((vec3u(word) >> vec3u(9u, 4u, 0u)) & vec3u(31u, 31u, 15u)) / vec3f(31.0, 31.0, 15.0);
    return InstanceSeason(16.0 * roots * roots, shares.x, shares.y, shares.z);
}

fn is_ground_cover(plant: Instance) -> bool {
    return (plant.style.x & 255u) < GROUND_COVER_MODELS;
}

// Returns an instance's packed season. That of ground cover is already in its tint.
fn packed_season_of(plant: Instance) -> u32 {
    return select(plant.light.z, pack_season(NO_SEASON), is_ground_cover(plant));
}

fn season_of(plant: Instance) -> InstanceSeason {
    return unpack_season(packed_season_of(plant));
}

// Returns the gradient of the slope that ground cover lies along. Any other plant stands level.
fn gradient_under(plant: Instance) -> vec2f {
    return select(vec2f(0.0), unpack_bfloat16_pair(plant.light.z), is_ground_cover(plant));
}

// Returns what is added to a plant's unit normals. Ground cover is lit much as the ground is, or else each tuft would
// show as a ball.
fn normal_bias_of(plant: Instance) -> vec3f {
    let gradient = gradient_under(plant);
    return select(0.0, 1.1, is_ground_cover(plant)) * normalize(vec3f(-gradient.x, 1.0, -gradient.y));
}

// Returns how much of a bough with this normal is under snow.
fn bough_snow(snow: f32, normal: vec3f) -> f32 {
    return 0.85 * snow * smoothstep(0.15, 0.7, normal.y);
}

// Which model an instance draws, and how.
struct InstanceStyle {
    model: u32,
    // The rotation about the vertical, in turns.
    turn: f32,
    // The fraction of the plant's pixels that its mesh draws. Its impostor draws the rest.
    mesh_fraction: f32,
    // The highest LOD rank that is drawn at full size.
    detail: f32,
    tint: vec3f,
    // Enlarges the leaf cards (textured quads of leaves), to fill the gaps left by those that the LOD drops.
    card_scale: f32,
}

// The lengths of the two draw lists.
struct Counts {
    instances: u32,
    chunks: u32,
}

// Packs a style into two words, a byte to each value. The tint and the card scale are stored as half their square
// roots, so they can reach 4.
fn pack_style(style: InstanceStyle) -> vec2u {
    return vec2u(
        style.model | pack4x8unorm(vec4f(0.0, style.turn, style.mesh_fraction, style.detail)),
        pack4x8unorm(0.5 * sqrt(vec4f(style.tint, style.card_scale))),
    );
}

// Unpacks an instance's style.
fn style_of(plant: Instance) -> InstanceStyle {
    let bytes = unpack4x8unorm(plant.style.x);
    let roots = 2.0 * unpack4x8unorm(plant.style.y);
    return InstanceStyle(plant.style.x & 255u, bytes.y, bytes.z, bytes.w, roots.rgb * roots.rgb, roots.a * roots.a);
}

// Packs a model's radius and height at 12 bits each, in 2048ths of a model unit, and a signed byte for the fraction of
// its pixels that the plant keeps. A negative opacity uses the other end of the dither pattern, so that two models can
// cross-fade as one plant.
fn pack_bounds_and_opacity(bounds: vec2f, opacity: f32) -> u32 {
    let sides = vec2u(min(2048.0 * bounds + 0.5, vec2f(4095.0)));
    return pack4x8snorm(vec4f(opacity, 0.0, 0.0, 0.0)) | (sides.x << 8u) | (sides.y << 20u);
}

// Returns a plant's greatest radius (x) and its height (y), in metres.
fn bounds_of(plant: Instance) -> vec2f {
    return plant.size * vec2f(vec2u((plant.light.w >> 8u) & 4095u, plant.light.w >> 20u)) / 2048.0;
}

// Returns a plant's height, in metres.
fn instance_height(plant: Instance) -> f32 {
    return bounds_of(plant).y;
}

// Returns three dither thresholds: the mesh draws from x to y, and the impostor from y to z. In a shadow pass only one
// of the two draws.
fn dither_thresholds(plant: Instance) -> vec3f {
    let opacity = unpack4x8snorm(plant.light.w).x;
    let mesh_fraction = style_of(plant).mesh_fraction;
    return select(0.0, 1.0 + opacity, opacity < 0.0)
        + abs(opacity) * vec3f(0.0, select(mesh_fraction, round(mesh_fraction), IS_SHADOW_PASS), 1.0);
}

fn mesh_dither_range(plant: Instance) -> vec2f {
    return dither_thresholds(plant).xy;
}

fn impostor_dither_range(plant: Instance) -> vec2f {
    return dither_thresholds(plant).yz;
}

// Returns whether screen-door transparency discards this pixel, as its dither value is outside the range.
fn is_dithered_out(pixel: vec2f, dither_range: vec2f) -> bool {
    // The offset keeps this pattern independent of the other dithers.
    let noise = interleaved_gradient_noise(pixel + 37.0);
    return noise < dither_range.x || noise >= dither_range.y;
}
