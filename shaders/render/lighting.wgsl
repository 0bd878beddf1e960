// The light that falls on the land.

#import render/beyond
#import render/gloss
#import render/maps
#import render/sea/murk
#import render/sky/tables

// From metres to the textures of `render/sweep`: the map's, and then the land's beyond it.
struct Shadowing {
    near: mat3x2f,
    far: mat3x2f,
}

@group(0) @binding(auto) var<uniform> skylight: Skylight;
@group(0) @binding(auto) var<uniform> shadowing: Shadowing;
@group(0) @binding(auto) var near_shadows: texture_2d<f32>;
@group(0) @binding(auto) var far_shadows: texture_2d<f32>;

struct Lighting {
    // From the sun or the moon, on a surface that faces it.
    direct: vec3f,
    // The share of the sky that is open.
    open: f32,
    // From the land around.
    bounced: vec3f,
}

// The light of the sun or the moon after the air, which is less red on a peak.
fn beam_at(height: f32) -> vec3f {
    let beam = daylight.light_power * let_through(daylight.altitude + max(height - view.heights.x, 0.0) * view.air_scale, daylight.light.y);
    if IS_SUBMERGED {
        return beam * let_down(height);
    }
    return beam;
}

fn shadows_at(metres: vec2f, outside: f32) -> vec3f {
    let near = textureSampleLevel(near_shadows, linear, shadowing.near * vec3f(metres, 1.0), 0.0).xyz;
    if HAS_HORIZON {
        return select(near, textureSampleLevel(far_shadows, linear, shadowing.far * vec3f(metres, 1.0), 0.0).xyz, outside > 0.0);
    }
    return near;
}

// The share of the beam that reaches a point `raised` metres over the surface.
fn lit_above(shadows: vec3f, raised: f32) -> f32 {
    return saturate(1.0 - (shadows.y - raised / grid.cell.x) / max(shadows.z, 1e-3));
}

fn lighting_at(spot: Spot, beam: vec3f, lit: f32) -> Lighting {
    let around = textureSampleLevel(overview, linear, spot.metres / map_extent(), 0.0);
    let falling = beam * (0.15 + 0.6 * max(daylight.light.y, 0.0)) * saturate(8.0 * daylight.light.y) + 0.6 * skylight.above;
    return Lighting(beam * smoothstep(0.0, 1.0, lit), around.a, mix(around.rgb * around.rgb, vec3f(0.12), 0.4) * falling);
}

fn illumination(normal: vec3f, lighting: Lighting) -> vec3f {
    var from_sky = max(skylight.above * (0.5 + 0.5 * normal.y) + skylight.east * normal.x + skylight.south * normal.z, vec3f(0.0));
    let hidden = saturate(1.0 - lighting.open * (0.5 + 0.5 * normal.y));
    if IS_SUBMERGED {
        // The water itself glows, from every side.
        from_sky += 1.1 * skylight.above.b * vec3f(0.45, 0.85, 1.0) * (0.8 + 0.2 * normal.y);
    }
    return lighting.direct * max(dot(normal, daylight.light), 0.0) + from_sky * lighting.open + lighting.bounced * hidden;
}
