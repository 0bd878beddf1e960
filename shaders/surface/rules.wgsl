// Works out the weight of each terrain type at a cell, from the live fields.

#import fields/ground
#import fields/water
#import noise/perlin

// Up to sixteen inputs, four to a column.
alias Inputs = mat4x4f;

struct Rule {
    low: Inputs,
    high: Inputs,
    // One over the width of the fade.
    sharpness: Inputs,
    likelihood: f32,
}

struct Climate {
    noon_sun: vec3f,
    ragged: f32,
    height_range: vec2f,
    patch_size: f32,
    seed: u32,
}

// From the highest priority down.
@group(0) @binding(auto) var<uniform> rules: array<Rule, 8>;
@group(0) @binding(auto) var<uniform> climate: Climate;
@group(0) @binding(auto) var water_mean: texture_2d<f32>;
// The drainage area, wear, deposit, and the wear as a share of its range.
@group(0) @binding(auto) var geology: texture_2d<f32>;
@group(0) @binding(auto) var first_weights: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(auto) var last_weights: texture_storage_2d<rgba8unorm, write>;

fn within(value: vec4f, low: vec4f, high: vec4f, sharpness: vec4f, push: f32) -> vec4f {
    let inside = min((value - low) * sharpness + push, (high - value) * sharpness - push);
    return smoothstep(vec4f(-0.5), vec4f(0.5), inside);
}

fn likelihood(rule: Rule, inputs: Inputs, push: f32) -> f32 {
    let held = within(inputs[0], rule.low[0], rule.high[0], rule.sharpness[0], push)
        * within(inputs[1], rule.low[1], rule.high[1], rule.sharpness[1], push)
        * within(inputs[2], rule.low[2], rule.high[2], rule.sharpness[2], push)
        * within(inputs[3], rule.low[3], rule.high[3], rule.sharpness[3], push);
    return rule.likelihood * held.x * held.y * held.z * held.w;
}

// What four types take, in turn, of what is left.
fn claim(first: u32, inputs: Inputs, push: f32, left: ptr<function, f32>) -> vec4f {
    let likelihoods = vec4f(
        likelihood(rules[first], inputs, push),
        likelihood(rules[first + 1u], inputs, push),
        likelihood(rules[first + 2u], inputs, push),
        likelihood(rules[first + 3u], inputs, push),
    );
    let passed = 1.0 - likelihoods;
    let offered = *left * vec4f(1.0, passed.x, passed.x * passed.y, passed.x * passed.y * passed.z);
    *left = offered.w * passed.w;
    return offered * likelihoods;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let here = ground_at(cell);
    let altitude = here.base + here.change;
    let gradient = gradient_at(cell);
    // One cell in from the border, so that the border's own slope does not read as a ridge.
    let inner = clamp(cell, min(vec2i(1), grid.size - 2), max(grid.size - 2, vec2i(0)));
    let around = vec2f(height_at(inner - EAST) + height_at(inner + EAST), height_at(inner - SOUTH) + height_at(inner + SOUTH));
    let curvature = dot(2.0 * height_at(inner) - around, 0.5 / grid.cell);

    let point = (vec2f(cell) + 0.5) * grid.cell / climate.patch_size;
    let broad = perlin(0.4 * point + 0.3, climate.seed).x;
    let middle = perlin(NEXT_OCTAVE * point * 0.6, climate.seed + 1u).x;
    let fine = perlin(3.7 * point + 0.7, climate.seed + 2u).x;

    let height = (altitude - climate.height_range.x) / max(climate.height_range.y - climate.height_range.x, 1e-3);
    let flow = length(velocity_at(cell)) * water_at(cell).depth;
    let sun = saturate(dot(normalize(vec3f(-gradient.x, 1.0, -gradient.y)), climate.noon_sun));
    let carved = textureLoad(geology, min(cell, vec2i(textureDimensions(geology)) - 1), 0);
    let inputs = Inputs(
        vec4f(altitude, height, degrees(atan(length(gradient))), textureLoad(water_mean, cell, 0).x),
        vec4f(flow, here.soil, here.change, curvature),
        vec4f(sun, saturate(0.5 + 0.6 * broad + 0.35 * middle + 0.15 * fine), 1e-6 * carved.x, carved.w),
        vec4f(carved.z, 0.0, 0.0, 0.0),
    );

    let push = climate.ragged * (0.6 * middle + 0.5 * fine);
    var left = 1.0;
    textureStore(first_weights, cell, claim(0u, inputs, push, &left));
    textureStore(last_weights, cell, claim(4u, inputs, push, &left));
}
