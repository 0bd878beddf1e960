// The cells of the world. x runs east and y runs south.

struct Grid {
    size: vec2i,
    // Metres.
    cell: vec2f,
    wraps: vec2u,
}

@group(0) @binding(auto) var<uniform> grid: Grid;

// A kernel that clears this from an override is compiled with no arithmetic for wrapping.
var<private> may_wrap = true;

const EAST = vec2i(1, 0);
const SOUTH = vec2i(0, 1);

fn wrapping_axes() -> vec2<bool> {
    return (grid.wraps != vec2u(0u)) & vec2(may_wrap);
}

fn off_map(cell: vec2i) -> vec2<bool> {
    return (cell < vec2i(0)) | (cell >= grid.size);
}

fn on_map(cell: vec2i) -> bool {
    return !any(off_map(cell));
}

// Off the map, and not brought back by wrapping.
fn past_edge(cell: vec2i) -> bool {
    return any(off_map(cell) & !wrapping_axes());
}

// To the west, east, north and south.
fn past_edge_around(cell: vec2i) -> vec4<bool> {
    return vec4(past_edge(cell - EAST), past_edge(cell + EAST), past_edge(cell - SOUTH), past_edge(cell + SOUTH));
}

// Brings a cell up to one map's width away back across the edges that wrap.
fn wrapped(cell: vec2i) -> vec2i {
    return cell + vec2i(wrapping_axes()) * grid.size * (vec2i(cell < vec2i(0)) - vec2i(cell >= grid.size));
}

fn nearest_on_map(cell: vec2i) -> vec2i {
    return clamp(cell, vec2i(0), grid.size - 1);
}

// Where a cell lies in a texture that has a ring of one texel around the map.
fn ringed(cell: vec2i) -> vec2i {
    return clamp(wrapped(cell), vec2i(-1), grid.size) + 1;
}

fn map_extent() -> vec2f {
    return vec2f(grid.size) * grid.cell;
}
