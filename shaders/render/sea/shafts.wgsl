// The shafts that the waves focus in the water, added over the picture.

#import noise/stipple
#import noise/value
#import render/ranges
#import render/screen
#import render/veil

@fragment
fn fragment(in: Screen) -> @location(0) vec4f {
    let toward = normalize(in.direction);
    let reach = min(min(range_at(vec2i(in.clip.xy)), 7.0 * view.clarity), (view.sea - view.eye.y) / max(toward.y, 1e-4));
    let steps = select(6, 20, IS_DETAILED);
    let offset = stipple_at(in.clip.xy + view.corner);
    var sum = 0.0;
    for (var step = 0; step < steps; step++) {
        let range = reach * (f32(step) + offset) / f32(steps);
        let position = view.eye + range * toward;
        let depth = view.sea - position.y;
        let entry = position.xz + 0.7 * depth * daylight.light.xz;
        let focus = smoothstep(0.25, 0.9, value_noise(0.9 * entry + 0.25 * view.time, 5u).x);
        sum += focus * exp(-0.17 * depth - MURK.g / view.clarity * range);
    }
    let forward = 0.35 + 1.6 * exp(2.5 * (dot(toward, daylight.light) - 1.0));
    let light = display(0.5 * beam_at(view.sea)) * vec3f(0.45, 0.85, 0.8) * saturate(view.wind.z);
    return vec4f(light * forward * sum * reach / f32(steps) * 0.42 / view.clarity, 0.0);
}
