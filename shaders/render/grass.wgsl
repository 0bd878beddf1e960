// A tuft of blades, one triangle each, in the colours of the ground that it grows on.

#import render/plant

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let plant = plants[instance];
    let chance = variety(plant, index / 3u);
    let angle = 6.2831853 * chance.x;
    let outward = vec3f(cos(angle), 0.0, sin(angle));
    let root = 0.45 * chance.y * outward;

    // Far blades widen, so that they never fall between pixels.
    let half_width = max(0.03, 0.5 * view.pixel_angle * distance(plant.xyz, view.eye) / max(plant.w, 1e-6));
    let corner = index % 3u;
    let base = root + (2.0 * f32(corner) - 1.0) * min(half_width, 0.2) * normalize(view.right) - vec3f(0.0, 0.15, 0.0);
    let sway = 0.03 * sqrt(view.wind.z) * (1.0 + sin(1.7 * view.time - 0.7 * dot(plant.xz, view.wind.xy))) * view.wind.xy;
    let tip = root + 0.45 * chance.z * outward + vec3f(sway.x, 0.5 + 0.5 * chance.w, sway.y);

    let cover = cover_of(weights_at(plant.xz, 0.0));
    let gradient = sample_map(slopes, plant.xz, 0.0).xy;
    let albedo = mix(cover.color, cover.tint, chance.z * chance.w) * (1.0 - 0.15 * cover.trees);
    let normal = vec3f(-gradient.x, 1.0, -gradient.y) + 0.4 * outward;
    return plant_vertex(plant, select(base, tip, corner == 2u), normal, albedo, select(0.7, 1.5, corner == 2u));
}
