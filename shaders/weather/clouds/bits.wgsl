// The automaton's state. Each channel is a whole number under 2²⁴, with a bit for each layer.

#import weather/clouds/sky

// Humidity, activation and cloud.
@group(0) @binding(auto) var cloud_bits: texture_2d<f32>;
@group(0) @binding(auto) var cloud_bits_next: texture_storage_2d<rgba32float, write>;
// Cloud in each of the last four ticks, with the latest last. The wind moves them all.
@group(0) @binding(auto) var cloud_history: texture_2d<f32>;
@group(0) @binding(auto) var cloud_history_next: texture_storage_2d<rgba32float, write>;

fn bits_at(map: texture_2d<f32>, column: vec2i) -> vec4u {
    return select(vec4u(0u), vec4u(textureLoad(map, clamp(column, vec2i(0), sky.size.xy - 1), 0)), in_sky(column));
}
