// A place's position relative to a flattened curve.

#import stack/entry

struct SplinePoint {
    place: vec2f,
    // The distance from the curve's start.
    along: f32,
    height: f32,
}

@group(0) @binding(auto) var<storage> points: array<SplinePoint>;

// The coarse curve joins one in so many points.
const COARSE_STRIDE = 8u;
// Cut and fill seldom reach this many metres from their bed.
const EARTHWORK_REACH = 250.0;

struct SplineSample {
    distance: f32,
    // 1 on the left of the curve as a map shows it, and -1 on the right.
    side: f32,
    along: f32,
    height: f32,
}

fn spline_length() -> f32 {
    return points[arrayLength(&points) - 1u].along;
}

// Within `exact` metres of the curve, `along` and `height` are those of its nearest point. Those jump midway between
// two parts of the curve, so further out they are inverse-distance averages over all its segments (Shepard 1968).
// Beyond `reach` metres, they and the distance come from a coarser curve.
fn sample_spline(place: vec2f, exact: f32, reach: f32) -> SplineSample {
    let coarse = sample_segments(place, exact, COARSE_STRIDE);
    // No part of the curve is further than this from the coarse one.
    let slack = 0.5 * f32(COARSE_STRIDE) * spline_length() / f32(min(arrayLength(&points), 192u));
    if coarse.distance > reach + slack {
        return coarse;
    }
    return sample_segments(place, exact, 1u);
}

fn sample_segments(place: vec2f, exact: f32, stride: u32) -> SplineSample {
    var least = 1e30;
    var nearest = vec2f(0.0);
    var side = 1.0;
    // The weighted sums of `along` and `height`, and the sum of the weights. The nearest segment has a weight of 1.
    var sums = vec3f(0.0);
    let last = arrayLength(&points) - 1u;
    var end = points[0];
    for (var index = 0u; index < last; index += stride) {
        let start = end;
        end = points[min(index + stride, last)];
        let t = nearest_fraction(place, start.place, end.place);
        let offset = place - mix(start.place, end.place, t);
        let squared = dot(offset, offset) + 1e-8;
        let values = mix(vec2f(start.along, start.height), vec2f(end.along, end.height), t);
        let ratio = min(squared, least) / max(squared, least);
        let weight = ratio * ratio * ratio * ratio;
        let is_nearer = squared < least;
        sums = select(sums + weight * vec3f(values, 1.0), weight * sums + vec3f(values, 1.0), is_nearer);
        let span = end.place - start.place;
        side = select(side, select(-1.0, 1.0, offset.x * span.y > offset.y * span.x), is_nearer);
        nearest = select(nearest, values, is_nearer);
        least = min(least, squared);
    }
    let away = sqrt(least);
    let values = mix(nearest, sums.xy / sums.z, smoothstep(exact, 2.0 * exact + 1e-3, away));
    return SplineSample(away, side, values.x, values.y);
}
