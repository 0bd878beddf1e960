// The light on a plant. Meshes and impostors share it, so that one can stand for the other.

#import render/flora/canopy
#import render/flora/shade
#import render/flora/shown
#import render/veil

// The colour of the light that comes through a leaf, against what it reflects.
const TRANSLUCENCE = vec3f(1.25, 1.15, 0.35);

// What falls on a point of a plant, and what lies between it and the eye.
struct Exposure {
    lighting: Lighting,
    // The share of the beam that a crown there is likely to get past its neighbours.
    likely: f32,
    veil: Veil,
}

fn exposure_at(plant: Shown, position: vec3f) -> Exposure {
    let height = max(outline_of(plant).y, 1e-6);
    let raised = max(position.y - plant.foot.y, 0.0);
    let air = unpack4x8unorm(plant.looks.z);
    let around = unpack4x8unorm(plant.looks.w);
    let middle = unpaired(plant.light.y);
    let beam = vec3f(middle.y, unpaired(plant.light.z));
    let overhead = around.z * saturate(1.0 - raised / max(height, CANOPY_HEIGHT));
    let falling = beam * around.x * max(daylight.light.y, 0.0) + skylight.above;
    let lighting = Lighting(beam * smoothstep(0.0, 1.0, mix(around.x, around.y, saturate(raised / height))), air.a * skylit(overhead, around.w), vec3f(0.09, 0.11, 0.05) * falling);
    return Exposure(lighting, 0.7 * saturate(1.0 - overhead * (2.0 - daylight.light.y)), Veil(vec3f(unpaired(plant.light.x), middle.x), air.rgb));
}

// What a white surface sends to the eye in shadow, and what the beam adds to that. `leafiness` is 0 for bark.
fn responses(normal: vec3f, position: vec3f, leafiness: f32, lighting: Lighting) -> mat2x3f {
    let facing = dot(normal, daylight.light);
    let against = exp(3.5 * (dot(normalize(position - view.eye), daylight.light) - 1.0));
    let leaf = saturate(0.25 + 0.55 * facing) + TRANSLUCENCE * (0.06 + 1.2 * against);
    // A leaf takes light on both sides.
    let ambient = lighting.open * (illumination(normal, Lighting(vec3f(0.0), 1.0, lighting.bounced)) + leafiness * 0.3 * skylight.above);
    // Scattered light comes mostly from the beam's side, and that rounds a trunk in the shade.
    let scattered = SCATTERED * lighting.open * mix(0.55 + 0.5 * facing, 1.0, leafiness);
    return mat2x3f(ambient + scattered * lighting.direct, lighting.direct * mix(vec3f(max(facing, 0.0)), leaf, leafiness));
}

// Where no map holds its shadows, a crown is taken to shade the side that is turned from the light.
fn likely_lit(normal: vec3f, likely: f32) -> f32 {
    return likely * saturate(0.7 + 0.7 * dot(normal, daylight.light));
}
