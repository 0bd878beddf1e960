// One brush stroke of a `sculpt` entry.

#import stack/entry

struct StrokeParams {
    // Its range of `points`.
    first: u32,
    count: u32,
    // One of the constants below.
    tool: u32,
    radius: f32,
    amount: f32,
    falloff: f32,
    level: f32,
    // 0 if it levels to the ground at its first point.
    has_level: u32,
}

@group(0) @binding(auto) var<storage> stroke: StrokeParams;
@group(0) @binding(auto) var<storage> points: array<vec2f>;
// The heights before this stroke. Only `smooth` and `flatten` have them.
@group(0) @binding(auto) var before: texture_2d<f32>;

const LOWER = 1u;
const SMOOTH = 2u;
const FLATTEN = 3u;
const ROUGHEN = 4u;
// `smooth` averages a disc of this fraction of the radius.
const SMOOTHING_REACH = 0.4;
const SMOOTHING_PAIRS = 16;
const GOLDEN_ANGLE = 2.399963;

// The samples come in opposite pairs, so that a plane stays as it is.
fn mean_around(place: vec2f) -> f32 {
    var sum = 0.0;
    for (var index = 0; index < SMOOTHING_PAIRS; index++) {
        let reach = SMOOTHING_REACH * stroke.radius * sqrt((f32(index) + 0.5) / f32(SMOOTHING_PAIRS));
        let offset = reach * vec2f(cos(GOLDEN_ANGLE * f32(index)), sin(GOLDEN_ANGLE * f32(index)));
        sum += bilinear(before, position_of(place + offset)) + bilinear(before, position_of(place - offset));
    }
    return sum / f32(2 * SMOOTHING_PAIRS);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    let place = place_of(cell);
    var away = distance(place, points[stroke.first]);
    for (var index = stroke.first + 1u; index < stroke.first + stroke.count; index++) {
        let t = nearest_fraction(place, points[index - 1u], points[index]);
        away = min(away, distance(place, mix(points[index - 1u], points[index], t)));
    }
    if away >= stroke.radius {
        return;
    }
    let weight = 1.0 - smoothstep(min(1.0 - stroke.falloff, 0.99), 1.0, away / stroke.radius);
    let ground = textureLoad(heights, cell).x;
    var change = select(stroke.amount, -stroke.amount, stroke.tool == LOWER);
    if stroke.tool == SMOOTH {
        change = saturate(stroke.amount) * (mean_around(place) - ground);
    } else if stroke.tool == FLATTEN {
        let at_start = bilinear(before, position_of(points[stroke.first]));
        let level = select(at_start, stroke.level, stroke.has_level != 0u);
        change = saturate(stroke.amount) * (level - ground);
    } else if stroke.tool == ROUGHEN {
        change *= fractal(2.0 * place / stroke.radius, 0.5 * stroke.radius, 0u);
    }
    textureStore(heights, cell, vec4f(ground + weight * change));
    textureStore(footprint, cell, max(textureLoad(footprint, cell), vec4f(weight)));
}
