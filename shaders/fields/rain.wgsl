// Precipitation: a steady rain with a pattern, which `fields/storm` may vary with time, and the rain and shade of
// clouds.

#import fields/grid

// The steady rain's factor at each cell. It is one texel of 1 if the rain is uniform.
@group(0) @binding(auto) var rain_pattern: texture_2d<f32>;
// For each column of the clouds' grid: the fraction of the sky that is covered, and the rain as a multiple of
// `Rainfall.from_clouds`. It is one texel of zeros under a clear sky.
@group(0) @binding(auto) var cloud_cover: texture_2d<f32>;

struct Rainfall {
    // A vector that points downwind. Its dot product with the ground's gradient is the orographic lift, which adds rain
    // on slopes that face the wind.
    windward: vec2f,
    // The steady rain in m/s, before it is multiplied by `rain_pattern`.
    steady: f32,
    // The rain under the thickest cloud over level ground, in m/s.
    from_clouds: f32,
    // The side of the clouds' grid in metres. It is centred on the map.
    @size(16) width: f32,
}

// The steady rain's factor at a cell, or at the nearest cell on the map.
fn rain_pattern_at(cell: vec2i) -> f32 {
    return textureLoad(rain_pattern, clamp(cell, vec2i(0), vec2i(textureDimensions(rain_pattern)) - 1), 0).x;
}

struct CloudCover {
    // The fraction of the sky that is covered.
    fraction: f32,
    // The rain as a multiple of `Rainfall.from_clouds`. It can pass 1 where the ground lifts the air.
    rain: f32,
}

// The clouds over a point, interpolated bilinearly. `metres` is east and south of the map's north-west corner, and
// `width` is the side of the clouds' grid.
fn cloud_cover_at(metres: vec2f, width: f32) -> CloudCover {
    let size = vec2i(textureDimensions(cloud_cover));
    let point = ((metres - 0.5 * map_extent()) / width + 0.5) * vec2f(size) - 0.5;
    let low = clamp(vec2i(floor(point)), vec2i(0), size - 1);
    let high = min(low + 1, size - 1);
    let east = fract(point.x);
    let north = mix(textureLoad(cloud_cover, low, 0), textureLoad(cloud_cover, vec2i(high.x, low.y), 0), east);
    let south = mix(textureLoad(cloud_cover, vec2i(low.x, high.y), 0), textureLoad(cloud_cover, high, 0), east);
    let texel = mix(north, south, fract(point.y));
    return CloudCover(texel.x, texel.y);
}

// The clouds' rain in m/s on ground with this gradient. The cover already has the orographic effect of the broad slope,
// and this adds that of the cell's own, by up to 70% either way.
fn cloud_rain(rainfall: Rainfall, metres: vec2f, gradient: vec2f) -> f32 {
    let orographic = clamp(1.0 + 0.5 * dot(gradient, rainfall.windward), 0.3, 1.7);
    return rainfall.from_clouds * cloud_cover_at(metres, rainfall.width).rain * orographic;
}
