// All that is behind the sea floor, on one triangle: open water, and the surface from below.
// The whole sky fits in Snell's window, and outside that the surface is a mirror.

#import render/screen
#import render/veil
#import render/water

@fragment
fn fragment(in: Screen) -> @location(0) vec4f {
    let toward = normalize(in.direction);
    let position = view.eye + toward * min((view.sea - view.eye.y) / max(toward.y, 1e-4), 1e3 * view.clarity);
    let ripples = ripples_at(3.0 * position.xz, Flow(8.0, 0.0, vec2f(0.0), vec2f(0.0)), 3.0 * footprint_of(position));
    let normal = normalize(ripples.normal * vec3f(2.5, 1.0, 2.5));
    let cosine = saturate(dot(toward, normal));
    let leaving = 1.0 - (1.0 - cosine * cosine) / (REFRACTION * REFRACTION);
    let out = normalize(toward / REFRACTION + normal * (sqrt(max(leaving, 0.0)) - cosine / REFRACTION));
    let beam = beam_at(view.sea);
    let above = vec3f(1.0, 2.6, 2.2) * on_dome(mirrored_sky, out) + beam * (6.0 * exp(120.0 * (dot(out, daylight.light) - 1.0)) + vec3f(0.25, 0.6, 0.55) * exp(6.0 * (dot(out, daylight.light) - 1.0)));
    // The mirror shows the lit floor where it leans away, and deep water elsewhere.
    let mirror = murk_color(vec3f(toward.x, 1.3 * cosine - 0.15, toward.z), daylit()) * (0.75 + 1.5 * cosine);
    let surface = mix(mirror, above, smoothstep(-0.25, 0.35, leaving));
    return dithered(display_through(veil_at(position, beam), surface), in.clip.xy);
}
