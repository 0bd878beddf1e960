// What falls from the sky.

#import fields/grid

// The share of the sky that is clouded, and the share of the clouds' full rain. It is one texel of zeros if there are none.
@group(0) @binding(auto) var overcast: texture_2d<f32>;

struct Rainfall {
    // The way that the wind blows, times how much more rain a slope gets for facing it.
    windward: vec2f,
    // In m/s. The first multiplies the pattern in `forcing`.
    steady: f32,
    from_clouds: f32,
    // Of the clouds' square, which is centred on the map.
    @size(16) width: f32,
}

fn overcast_at(metres: vec2f, width: f32) -> vec2f {
    let size = vec2i(textureDimensions(overcast));
    let point = ((metres - 0.5 * map_extent()) / width + 0.5) * vec2f(size) - 0.5;
    let low = clamp(vec2i(floor(point)), vec2i(0), size - 1);
    let high = min(low + 1, size - 1);
    let north = mix(textureLoad(overcast, low, 0), textureLoad(overcast, vec2i(high.x, low.y), 0), fract(point.x));
    let south = mix(textureLoad(overcast, vec2i(low.x, high.y), 0), textureLoad(overcast, high, 0), fract(point.x));
    return mix(north, south, fract(point.y)).xy;
}

// In m/s. `weather/clouds/overcast` has already weighed the broad slope, and this adds the cell's own.
fn cloud_rain(rainfall: Rainfall, metres: vec2f, gradient: vec2f) -> f32 {
    return rainfall.from_clouds * overcast_at(metres, rainfall.width).y * clamp(1.0 + 0.5 * dot(gradient, rainfall.windward), 0.3, 1.7);
}
