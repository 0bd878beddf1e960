// The artist's PBR textures on the ground. Each is projected along three axes, and shifted from place to place so that
// its tiles do not form rows. From afar, where it would be a flat colour, the procedural material takes over.

#import noise/value
#import render/painted_colors

override HAS_TEXTURES: bool = false;

// A texture gives way to the procedural material as its tile shrinks between these numbers of footprints.
const TEXTURE_FADE_PIXELS = vec2f(24.0, 6.0);
// The e-folds by which a height map's whole range favours a type where it meets another.
const HEIGHT_PRIORITY = 7.0;
// The noise that chooses a texture's shift changes over about this many of its tiles.
const SHIFT_NOISE_TILES = 6.3;

struct TextureSample {
    albedo: vec3f,
    height: f32,
    // The gradient of the surface's relief, in world space.
    slope: vec3f,
    roughness: f32,
    sky_visibility: f32,
}

fn add_texture_sample(sum: TextureSample, sample: TextureSample, weight: f32) -> TextureSample {
    return TextureSample(
        sum.albedo + weight * sample.albedo,
        sum.height + weight * sample.height,
        sum.slope + weight * sample.slope,
        sum.roughness + weight * sample.roughness,
        sum.sky_visibility + weight * sample.sky_visibility,
    );
}

// Samples a type's texture, as projected along the world's x, y or z `axis` and moved by the numbered `shift`.
fn projected_texture(rank: u32, position: vec3f, taps: Taps, axis: u32, shift: f32) -> TextureSample {
    // The image is upright on a cliff, and has north at its top on level ground.
    let right = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), axis == 0u);
    let down = select(vec3f(0.0, -1.0, 0.0), vec3f(0.0, 0.0, 1.0), axis == 1u);
    let to_uv = mat2x3f(right / type_artwork[rank].tile_size.x, down / type_artwork[rank].tile_size.y);
    let uv = position * to_uv + fract(shift * vec2f(0.618, 0.414));
    let layer = type_artwork[rank].texture_layer;
    let level = log2(taps.width * f32(textureDimensions(texture_colors).x) / type_artwork[rank].tile_size.x);
    var color = vec4f(0.0);
    var detail = vec4f(0.0);
    for (var tap = 0.0; tap < taps.count; tap += 1.0) {
        let tapped = uv + tap_offset(taps, tap) * to_uv;
        color += textureSampleLevel(texture_colors, tiling, tapped, layer, level) / taps.count;
        detail += textureSampleLevel(texture_details, tiling, tapped, layer, level) / taps.count;
    }
    let tilt = 2.0 * detail.xy - 256.0 / 255.0;
    let slope = (tilt.y * down - tilt.x * right) * inverseSqrt(max(1.0 - dot(tilt, tilt), 0.05));
    return TextureSample(color.rgb, color.a, type_artwork[rank].bump * slope, detail.z, detail.w);
}

// Samples a type's texture. It blends up to three projections, each at up to two shifts.
fn triplanar_texture(rank: u32, position: vec3f, normal: vec3f, footprint: f32) -> TextureSample {
    let tiles = (position.xz + 0.7 * position.y) / type_artwork[rank].tile_size.x;
    let shift = 2.5 * value_noise(tiles / SHIFT_NOISE_TILES, rank).x;
    let next_share = smoothstep(0.35, 0.65, fract(shift));
    let leading = abs(normal) - 0.8 * max(max(abs(normal.x), abs(normal.y)), abs(normal.z));
    let projections = max(leading, vec3f(0.0)) / dot(max(leading, vec3f(0.0)), vec3f(1.0));
    let taps = taps_or(footprint);
    var sum = TextureSample();
    for (var index = 0u; index < 6u; index++) {
        let weight = projections[index / 2u] * select(1.0 - next_share, next_share, index % 2u == 1u);
        if weight > 0.0 {
            let sample = projected_texture(rank, position, taps, index / 2u, floor(shift) + f32(index % 2u));
            sum = add_texture_sample(sum, sample, weight);
        }
    }
    return sum;
}

// The textures at a point.
struct TexturedGround {
    // Each member is multiplied by `share`.
    sum: TextureSample,
    // The fraction of the ground that textures cover.
    share: f32,
}

// Blends the textures of the types at a point. `noise` is as for `type_color_at`.
fn textures_at(
    weights: vec3u,
    position: vec3f,
    map_pos: vec2f,
    normal: vec3f,
    footprint: f32,
    noise: f32,
) -> TexturedGround {
    var sum = TextureSample();
    var textured = 0.0;
    var procedural = 1.0;
    for (var row = 0u; row < MAX_TYPES && type_artwork[min(row, MAX_TYPES - 1u)].textured_rank < MAX_TYPES; row++) {
        let rank = type_artwork[row].textured_rank;
        let pixels = type_artwork[rank].tile_size.x / footprint;
        let weight = weight_of(weights, rank) * smoothstep(TEXTURE_FADE_PIXELS.y, TEXTURE_FADE_PIXELS.x, pixels);
        if weight > 0.002 {
            var sample = triplanar_texture(rank, position, normal, footprint);
            sample.albedo *= type_color_at(rank, map_pos, footprint, noise) / type_artwork[rank].texture_mean;
            let raised = weight * exp(HEIGHT_PRIORITY * (sample.height - 0.5));
            sum = add_texture_sample(sum, sample, raised);
            textured += raised;
            procedural -= weight;
        }
    }
    let scale = 1.0 / max(textured + max(procedural, 0.0), 1e-6);
    return TexturedGround(add_texture_sample(TextureSample(), sum, scale), textured * scale);
}
