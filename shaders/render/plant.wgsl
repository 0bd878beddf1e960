// What all plants share. They are small, so they are lit at their vertices.

#import render/cover
#import render/veil

const NEEDLE_COLORS = mat2x3f(vec3f(0.016, 0.045, 0.02), vec3f(0.055, 0.09, 0.024));

@group(0) @binding(auto) var<storage> plants: array<vec4f>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) color: vec4f,
}

// Four numbers from 0 to 1 that belong to a part of a plant, wherever the plant is in the list.
fn variety(plant: vec4f, part: u32) -> vec4f {
    return unpack4x8unorm(hash_cell(bitcast<vec2i>(plant.xz), part));
}

fn needle_color(plant: vec4f) -> vec3f {
    return mix(NEEDLE_COLORS[0], NEEDLE_COLORS[1], variety(plant, 0u).x);
}

// `offset` is from the foot, in heights of the plant. `exposed` darkens the parts deep inside it.
fn plant_vertex(plant: vec4f, offset: vec3f, normal: vec3f, albedo: vec3f, exposed: f32) -> Varyings {
    let position = plant.xyz + plant.w * offset;
    let beam = beam_at(plant.y);
    let lighting = lighting_at(spot_at(plant.xz), beam, lit_above(shadows_at(plant.xz, 0.0), plant.w * max(offset.y, 0.0)));
    // Thin leaves glow against the light.
    let backlit = 0.35 * lighting.direct * exp(2.0 * (dot(normalize(position - view.eye), daylight.light) - 1.0));
    let radiance = albedo * exposed * (illumination(normalize(normal), lighting) + backlit);
    return Varyings(project(position), vec4f(display_through(veil_at(position, beam), radiance), 1.0));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return in.color;
}
