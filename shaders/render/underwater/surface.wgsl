// Draws the background of an underwater view on one fullscreen triangle: open water, and the surface from below.
// Refraction fits the whole sky into a cone overhead (Snell's window), and outside that the surface reflects totally.

#import render/aerial_perspective
#import render/fullscreen
#import render/water

@fragment
fn fragment(in: FullscreenVertex) -> @location(0) vec4f {
    let view_dir = normalize(in.direction);
    let position =
        view.eye + view_dir * min((view.sea_level - view.eye.y) / max(view_dir.y, 1e-4), 1e3 * view.water_clarity);
    // The ripples are those of clear, still water 8 m deep, drawn at a third of their size and steepened.
    let ripples =
        ripples_at(3.0 * position.xz, SurfaceFlow(8.0, 0.0, vec2f(0.0), vec2f(0.0)), 3.0 * footprint_of(position));
    let normal = normalize(ripples.normal * vec3f(2.5, 1.0, 2.5));
    let cosine = saturate(dot(view_dir, normal));
    // Snell's law gives the squared cosine of the ray in the air. It is negative under total internal reflection.
    let cos_squared_out = 1.0 - (1.0 - cosine * cosine) / (AIR_TO_WATER_IOR * AIR_TO_WATER_IOR);
    let refracted =
        normalize(view_dir / AIR_TO_WATER_IOR + normal * (sqrt(max(cos_squared_out, 0.0)) - cosine / AIR_TO_WATER_IOR));
    let beam = direct_light_at(view.sea_level);
    // The window shows the sky, tinted blue-green, with a narrow glare and a wide halo around the light. The numbers
    // are chosen for looks.
    let above = vec3f(1.0, 2.6, 2.2) * sample_sky_view(reflected_sky_lut, refracted)
        + beam
            * (
                6.0 * exp(120.0 * (dot(refracted, daylight.to_light) - 1.0))
                    + vec3f(0.25, 0.6, 0.55) * exp(6.0 * (dot(refracted, daylight.to_light) - 1.0))
            );
    // Total internal reflection is not traced. It takes the colour of open water, made brighter where the surface faces
    // the eye, so that the ripples show.
    let internal_reflection = water_inscatter(vec3f(view_dir.x, 1.3 * cosine - 0.15, view_dir.z), surface_irradiance())
        * (0.75 + 1.5 * cosine);
    // The window's edge is blurred.
    let surface = mix(internal_reflection, above, smoothstep(-0.25, 0.35, cos_squared_out));
    return object_texel(seen_through(aerial_perspective_at(position, beam), surface));
}
