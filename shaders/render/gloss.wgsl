// What shiny surfaces mirror.

#import render/sky/daylight

// The beam mirrored by a surface whose slopes spread by `roughness` (Trowbridge and Reitz), before Fresnel's share.
fn glint(normal: vec3f, toward: vec3f, roughness: f32) -> f32 {
    let halfway = daylight.light - toward;
    let cosine = dot(normal, halfway) / max(length(halfway), 1e-6);
    let squared = roughness * roughness;
    let spread = squared + (1.0 - squared) * saturate(1.0 - cosine * cosine);
    return squared / (spread * spread) * saturate(20.0 * dot(normal, daylight.light)) / (4.0 * max(-dot(normal, toward), 0.15));
}

// Schlick's fit, for water.
fn fresnel(cosine: f32) -> f32 {
    return 0.02 + 0.98 * pow(clamp(1.0 - cosine, 1e-4, 1.0), 5.0);
}
