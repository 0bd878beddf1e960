// A random choice among four neighbours, in proportion to their weights.

// Returns the inclusive prefix sums of four values.
fn running_sum(values: vec4f) -> vec4f {
    let pairs = values + vec4f(0.0, values.xyz);
    return pairs + vec4f(0.0, 0.0, pairs.xy);
}

// Returns a one-hot vector that marks the first neighbour whose running sum in `odds` is above the draw. The sums are
// rounded separately, so one can exceed the one before although its weight is zero. Such a neighbour is passed over,
// and if that leaves none, the last with any weight is chosen.
fn drawn_neighbour(weights: vec4f, odds: vec4f, draw: f32) -> vec4f {
    var chosen = 0;
    var is_found = false;
    for (var index = 0; index < 4; index++) {
        if !is_found && weights[index] > 0.0 {
            chosen = index;
            is_found = odds[index] > draw;
        }
    }
    return select(vec4f(0.0), vec4f(1.0), vec4i(0, 1, 2, 3) == vec4i(chosen));
}
