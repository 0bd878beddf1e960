// Lets dry and still land sleep. A cell that a step left as it was, with nothing moving within two cells of it, would
// come out the same again. Both halves of the pair hold it by then, so skipping it changes no bit of the result.

#import fields/water

// What the latest steps found on one row of one strip.
struct Rest {
    // The first and the last column that is wet or stirred.
    span: vec2f,
    is_stirred: bool,
    // The fastest wave, which bounds the time step even while it sleeps.
    wave: f32,
}

const NO_SPAN = vec2f(1e9, -1e9);
// How far a cell's result looks to the east and the west.
const REACH = vec2f(-2.0, 2.0);

@group(0) @binding(auto) var rest: texture_2d<f32>;
@group(0) @binding(auto) var rest_next: texture_storage_2d<rgba32float, write>;

// x counts strips, and y the rows of the ringed map.
fn rest_at(strip: vec2i) -> Rest {
    let texel = textureLoad(rest, clamp(strip, vec2i(0), vec2i(textureDimensions(rest)) - 1), 0);
    return Rest(texel.xy, texel.z > 0.0, texel.w);
}

fn store_rest(strip: vec2i, value: Rest) {
    textureStore(rest_next, strip, vec4f(value.span, f32(value.is_stirred), value.wave));
}

fn hull(a: vec2f, b: vec2f) -> vec2f {
    return vec2f(min(a.x, b.x), max(a.y, b.y));
}

// The part of `columns` that a strip's stirring can reach.
fn reached_from(strip: vec2i, columns: vec2f) -> vec2f {
    let there = rest_at(strip);
    let reached = vec2f(max(there.span.x + REACH.x, columns.x), min(there.span.y + REACH.y, columns.y));
    return select(NO_SPAN, reached, there.is_stirred & (reached.x <= reached.y));
}

fn reached_from_row(strip: vec2i, columns: vec2f) -> vec2f {
    return hull(reached_from(strip, columns), hull(reached_from(strip - EAST, columns), reached_from(strip + EAST, columns)));
}

// The part of a strip's `columns` that must be worked out. If there is any, it takes in all the strip's water, to measure its wave.
fn wakeful_span(strip: vec2i, columns: vec2f) -> vec2f {
    let near = hull(reached_from_row(strip - SOUTH, columns), reached_from_row(strip, columns));
    let reached = hull(near, hull(reached_from_row(strip + SOUTH, columns), reached_from_row(strip + 2 * SOUTH, columns)));
    return select(NO_SPAN, hull(reached, rest_at(strip).span), reached.x <= reached.y);
}
