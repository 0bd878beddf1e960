// The cells of the world. x runs east and y runs south.

struct GridUniform {
    // The columns and rows of the map.
    size: vec2i,
    // A cell's width and height in metres.
    cell: vec2f,
    // 1 on each axis along which the map is periodic.
    wraps: vec2u,
    // A tile of a build is a window of a larger map. These are that map's cell at its corner, and that map's size.
    origin: vec2i,
    whole_size: vec2i,
    is_window: u32,
}

@group(0) @binding(auto) var<uniform> grid: GridUniform;

// A kernel that sets this to false from an override flag is compiled with no arithmetic for periodic edges.
var<private> may_wrap = true;

const EAST = vec2i(1, 0);
const SOUTH = vec2i(0, 1);

// Whether the map is periodic along x and along y.
fn wrapping_axes() -> vec2<bool> {
    return (grid.wraps != vec2u(0u)) & vec2(may_wrap);
}

// Whether a cell is outside the map along x and along y.
fn off_map(cell: vec2i) -> vec2<bool> {
    return (cell < vec2i(0)) | (cell >= grid.size);
}

fn on_map(cell: vec2i) -> bool {
    return !any(off_map(cell));
}

// Whether a cell is outside the map across an edge that is not periodic, and so is a ghost cell, which holds a boundary
// condition.
fn past_edge(cell: vec2i) -> bool {
    return any(off_map(cell) & !wrapping_axes());
}

// Whether each of a cell's neighbours to the west, east, north and south is a ghost cell.
fn past_edge_around(cell: vec2i) -> vec4<bool> {
    return vec4(past_edge(cell - EAST), past_edge(cell + EAST), past_edge(cell - SOUTH), past_edge(cell + SOUTH));
}

// Maps a cell that is less than one map's width outside back across the periodic edges.
fn wrapped(cell: vec2i) -> vec2i {
    return cell + vec2i(wrapping_axes()) * grid.size * (vec2i(cell < vec2i(0)) - vec2i(cell >= grid.size));
}

fn nearest_on_map(cell: vec2i) -> vec2i {
    return clamp(cell, vec2i(0), grid.size - 1);
}

// The texel of a cell in a texture that has a border of ghost cells. Cells further out get the nearest ghost cell.
fn padded_texel(cell: vec2i) -> vec2i {
    return clamp(wrapped(cell), vec2i(-1), grid.size) + 1;
}

// The map's width and height in metres.
fn map_extent() -> vec2f {
    return vec2f(grid.size) * grid.cell;
}

// A cell's centre in metres from the corner of the whole map, which differs from the grid's own only in a window.
fn place_on_whole(cell: vec2i) -> vec2f {
    return (vec2f(cell + grid.origin) + 0.5) * grid.cell;
}
