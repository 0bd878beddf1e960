// Averages a storm over the step that is about to run, and over the coupling interval so far.

#import fields/series
#import fields/storm
#import fields/time

struct StormFrames {
    // The texels of one frame.
    size: vec2i,
    // 0 for a hyetograph.
    count: i32,
    // The frames in a row of the atlas.
    columns: i32,
    // The seconds of one frame.
    interval: f32,
    shift: u32,
}

@group(0) @binding(auto) var<uniform> frames: StormFrames;
@group(0) @binding(auto) var<uniform> clock: ClockUniform;
@group(0) @binding(auto) var<storage, read_write> storm_out: StormSpans;

// The storm over the last `seconds`, which are no longer than a frame.
fn span_of(seconds: f32) -> StormSpan {
    let end = seconds_of(clock);
    if frames.count == 0 {
        let intensity = series_mean(vec2u(0u, arrayLength(&points)), end - seconds, end);
        return StormSpan(vec4i(0), vec2f(intensity, 0.0), frames.shift);
    }
    let last = i32(min(end / frames.interval, f32(frames.count + 1)));
    let late = saturate((end - f32(last) * frames.interval) / max(seconds, 1e-9));
    let numbers = vec2i(max(last - 1, 0), last);
    let weights = select(vec2f(0.0), vec2f(1.0 - late, late), numbers < vec2i(frames.count));
    let shown = min(numbers, vec2i(frames.count - 1));
    let corners = vec4i(shown % frames.columns * frames.size.x, shown / frames.columns * frames.size.y);
    return StormSpan(corners.xzyw, weights, frames.shift);
}

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) thread: u32) {
    if thread == 0u {
        storm_out = StormSpans(span_of(clock.dt), span_of(clock.coupling_interval));
    }
}
