// Piecewise linear series, such as hydrographs and hyetographs. Each is a range of `points`.

// The points of all the series: a time in seconds (x), and a value (y).
@group(0) @binding(auto) var<storage> points: array<vec2f>;

// The index of a series' last point at or before `time`, or else of its first. It is a binary search of `range`.
fn point_before(range: vec2u, time: f32) -> u32 {
    var low = range.x;
    var high = range.y;
    for (var halving = 0; halving < 32 && high - low > 1u; halving++) {
        let middle = (low + high) / 2u;
        if points[middle].x <= time {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

// A series' value at `time`, interpolated linearly from `point` to the next. It is constant beyond its ends.
fn value_from(point: u32, range: vec2u, time: f32) -> f32 {
    let before = points[point];
    let after = points[min(point + 1u, range.y - 1u)];
    return before.y + (after.y - before.y) * saturate((time - before.x) / max(after.x - before.x, 1e-9));
}

// A series' mean from `start` to `end` seconds, so that a pulse shorter than a step still delivers all its water.
fn series_mean(range: vec2u, start: f32, end: f32) -> f32 {
    var point = point_before(range, start);
    if end <= start {
        return value_from(point, range, end);
    }
    var reached = clamp(points[point].x, start, end);
    var area = (reached - start) * points[point].y;
    for (; reached < end && point < range.y; point++) {
        let next = select(end, min(points[min(point + 1u, range.y - 1u)].x, end), point + 1u < range.y);
        area += (next - reached) * value_from(point, range, 0.5 * (reached + next));
        reached = next;
    }
    return area / (end - start);
}

fn series_value(range: vec2u, time: f32) -> f32 {
    return value_from(point_before(range, time), range, time);
}
