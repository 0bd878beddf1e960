// Writes the habitat map that plants read. x: tree density; y: grass density; z: moisture; w: cold, which rises with
// altitude and is 1 at the snow line.

#import surface/weights

// Whether only snow that is estimated to last all year keeps plants away.
override OVERWINTERS: bool;

// The plant densities of each terrain type, from 0 to 1.
struct TypeDensities {
    trees: mat3x4f,
    grass: mat3x4f,
}

@group(0) @binding(auto) var<storage> densities: TypeDensities;
@group(0) @binding(auto) var habitat: texture_storage_2d<rgba16float, write>;

// Returns the weighted sum of a value over the 12 terrain types, which are four to a column.
fn weighted(values: mat3x4f, weights: mat3x4f) -> f32 {
    return dot(values[0], weights[0]) + dot(values[1], weights[1]) + dot(values[2], weights[2]);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let noises = patch_noises(cell);
    var inputs = with_snow_and_moisture(cell, measured_inputs(cell, noises));
    if OVERWINTERS {
        inputs.snow = min(inputs.snow, perennial_snow(inputs));
    }
    let weights = weights_of(inputs, noises);
    // The renderer favours a point's dominant type, so the weights are squared to make the plants agree.
    let squares = mat3x4f(weights[0] * weights[0], weights[1] * weights[1], weights[2] * weights[2]);
    let growth =
        vec2f(weighted(densities.trees, squares), weighted(densities.grass, squares))
            / max(weighted(weights, weights), 1e-6);
    let unprotected = 1.0 - footprint_at(PROTECTED_FOOTPRINT, cell);
    let uncovered = (1.0 - saturate(inputs.ice)) * (1.0 - smoothstep(0.05, 0.4, inputs.lava));
    // The clamp keeps the cold within the range of a 16-bit float.
    let cold = clamp(inputs.cold, -900.0, 900.0);
    textureStore(habitat, cell, vec4f(growth * unprotected * uncovered, inputs.moisture, cold));
}
