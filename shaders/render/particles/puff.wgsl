// The fragment stage for a ragged puff of smoke or spray.

#import render/particles/sprite
#import render/patterns

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    // `in.quad` runs from -1 to 1 across the sprite, and `in.custom.xy` is the puff's random offset in the noise.
    let ragged = textureSampleLevel(patterns, tiling, 0.09 * in.quad + in.custom.xy, GRAIN, 2.0).x - 0.5;
    let body = saturate(1.0 - dot(in.quad, in.quad));
    let opacity = saturate(in.color.a * body * saturate(body + 2.2 * ragged)) * soft_particle_fade(in);
    // A puff is a little brighter at its top and where the noise is high, which gives it shape.
    return vec4f(in.color.rgb * (1.0 + 0.2 * in.quad.y + 0.5 * ragged), 1.0) * opacity;
}
