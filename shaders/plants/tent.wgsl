// A circle as it is spread over cells: a tent, whose volume is the circle's area. All is in cells.

// Wider circles count as this wide, which bounds the work.
const WIDEST = 12.0;

struct Tent {
    centre: vec2f,
    half: vec2f,
    peak: f32,
    first: vec2i,
    last: vec2i,
}

fn tent_over(position: vec2f, radii: vec2f, size: vec2i) -> Tent {
    let radius = min(radii, vec2f(WIDEST));
    let half = max(radius, vec2f(1.0));
    let centre = position - 0.5;
    let peak = 3.14159 * radius.x * radius.y / (half.x * half.y);
    return Tent(centre, half, peak, max(vec2i(ceil(centre - half)), vec2i(0)), min(vec2i(floor(centre + half)), size - 1));
}

fn tent_at(tent: Tent, cell: vec2i) -> f32 {
    let shares = 1.0 - abs(vec2f(cell) - tent.centre) / tent.half;
    return tent.peak * shares.x * shares.y;
}
