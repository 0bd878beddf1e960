// The terrain types' colours under the artist's ramps and drape.

#import render/anisotropy
#import render/terrain_types
#import surface/artwork

override HAS_RAMPS: bool = false;
override HAS_DRAPE: bool = false;

const MAX_TYPES = 12u;

// Packs the weights into a byte each, so that a loop over the types holds few registers.
fn pack_weights(weights: mat3x4f) -> vec3u {
    return vec3u(pack4x8unorm(weights[0]), pack4x8unorm(weights[1]), pack4x8unorm(weights[2]));
}

fn weight_of(weights: vec3u, rank: u32) -> f32 {
    return f32((weights[rank / 4u] >> (8u * (rank % 4u))) & 255u) / 255.0;
}

fn palette_color(rank: u32) -> vec3f {
    return palette.colors[rank / 4u][rank % 4u].rgb;
}

// Returns a type's colour at a point: its ramp's if it has one. `noise`, from -1 to 1, shifts that along the ramp.
fn type_color_at(rank: u32, map_pos: vec2f, footprint: f32, noise: f32) -> vec3f {
    let index = type_artwork[rank].ramp_index;
    if !HAS_RAMPS || index < 0 {
        return palette_color(rank);
    }
    let four = textureSampleLevel(ramp_positions, linear, map_pos / map_extent(), index / 4, map_level(footprint));
    let place = f32(RAMP_STOPS - 1u) * saturate(four[index % 4] + type_artwork[rank].ramp_noise * noise);
    let stop = min(u32(place), RAMP_STOPS - 2u);
    return mix(type_artwork[rank].ramp[stop].rgb, type_artwork[rank].ramp[stop + 1u].rgb, place - f32(stop));
}

// Adds the types' ramps to their `plain` colours, as the palette blends those.
fn ramped_colors(plain: TypeColors, weights: vec3u, map_pos: vec2f, footprint: f32, noise: f32) -> TypeColors {
    var colors = plain;
    if HAS_RAMPS {
        for (var row = 0u; row < MAX_TYPES && type_artwork[min(row, MAX_TYPES - 1u)].ramped_rank < MAX_TYPES; row++) {
            let rank = type_artwork[row].ramped_rank;
            let weight = weight_of(weights, rank);
            if weight > 0.002 {
                // Both of a ramped type's colours in the palette are the ramp's mean.
                let change = weight * (type_color_at(rank, map_pos, footprint, noise) - palette_color(rank));
                colors.color += change;
                colors.tint += change;
            }
        }
    }
    return colors;
}

// Returns the drape's opacity over a blend of types.
fn drape_opacity(weights: mat3x4f) -> f32 {
    let opacities = palette.drape_opacities;
    return dot(opacities[0], weights[0]) + dot(opacities[1], weights[1]) + dot(opacities[2], weights[2]);
}

// Returns the drape's albedo at a point, with premultiplied alpha.
fn drape_at(map_pos: vec2f, footprint: f32) -> vec4f {
    let place = map_pos + vec2f(grid.origin) * grid.cell;
    let taps = taps_or(footprint);
    let level = log2(taps.width * f32(textureDimensions(drape_image).x) / palette.drape_extent.x);
    var sum = vec4f(0.0);
    for (var tap = 0.0; tap < taps.count; tap += 1.0) {
        let uv = (place + tap_offset(taps, tap).xz - palette.drape_corner) / palette.drape_extent;
        sum += textureSampleLevel(drape_image, linear, uv, 0, level) * f32(all(uv == saturate(uv)));
    }
    return vec4f(palette.drape_brightness * sum.rgb, sum.a) / taps.count;
}

// Returns the colours of the ground as a whole, for what must match it without its fine detail.
fn painted_colors(weights: mat3x4f, map_pos: vec2f, footprint: f32) -> TypeColors {
    let colors = ramped_colors(type_colors(weights), pack_weights(weights), map_pos, footprint, 0.0);
    if !HAS_DRAPE {
        return colors;
    }
    let drape = drape_opacity(weights) * drape_at(map_pos, footprint);
    let clear = 1.0 - drape.a;
    return TypeColors(drape.rgb + clear * colors.color, drape.rgb + clear * colors.tint, colors.grass);
}
