// A stratovolcano, whose profile is exponential. The noises' scales are chosen for looks.

#import stack/shape

struct VolcanoParams {
    roughness: f32,
    // The crater's radius, in radii.
    crater: f32,
}

@group(0) @binding(auto) var<storage> volcano: VolcanoParams;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    let local = local_place(cell);
    let radius = ragged_radius(local, 0.16 * volcano.roughness);
    let down = saturate((radius - volcano.crater) / (1.0 - volcano.crater));
    let cone = (1.0 - down) * (1.0 - down) * exp(-0.5 * down);
    // Noise that changes quickly around the cone and slowly down it makes radial gullies.
    let around = local / max(length(local), 1e-6) * (3.0 + 1.6 * radius) + 0.25 * shape_noise(local, 0.25, 3u);
    let ribs = abs(noise(around, 1u)) + 0.5 * abs(noise(2.3 * around, 2u)) * resolved(0.04 * shape.half_size.x);
    let gullies = volcano.roughness * 0.3 * (saturate(0.6 - ribs)) * sqrt(cone) * smoothstep(0.0, 0.2, down);
    let inside = saturate(radius / max(volcano.crater, 1e-6));
    let bowl = min(1.3 * volcano.crater, 0.7) * (1.0 - inside * inside);
    let height = cone - 0.5 * gullies * (1.0 - down) - bowl;
    store_shape(cell, shape.height * height, smoothstep(0.0, 0.4, cone), smoothstep(0.002, 0.05, cone));
}
