// A thin, viscous layer on a grid whose edges are closed. `src/system/thin_film.rs` gives the scheme.

struct FilmGrid {
    size: vec2i,
    // A cell's width and height in metres.
    cell: vec2f,
    // The length of a pass, in the material's own unit of time.
    @size(16) dt: f32,
}

// Each member is in metres.
struct Film {
    thickness: f32,
    bed: f32,
    // An amount that the layer carries along.
    tracer: f32,
    // A sum that the material keeps over the passes.
    tally: f32,
}

@group(0) @binding(auto) var<uniform> film_grid: FilmGrid;
@group(0) @binding(auto) var film: texture_2d<f32>;
@group(0) @binding(auto) var film_next: texture_storage_2d<rgba32float, write>;
// The flux through each cell's east and south faces, in m² for each unit of time.
@group(0) @binding(auto) var film_flux: texture_2d<f32>;
@group(0) @binding(auto) var film_flux_next: texture_storage_2d<rg32float, write>;

fn on_film(cell: vec2i) -> bool {
    return all(cell >= vec2i(0)) && all(cell < film_grid.size);
}

// The layer at a cell, or at the nearest one.
fn film_at(cell: vec2i) -> Film {
    let texel = textureLoad(film, clamp(cell, vec2i(0), film_grid.size - 1), 0);
    return Film(texel.x, texel.y, texel.z, texel.w);
}

fn store_film(cell: vec2i, layer: Film) {
    textureStore(film_next, cell, vec4f(layer.thickness, layer.bed, layer.tracer, layer.tally));
}

fn film_surface_at(cell: vec2i) -> f32 {
    let layer = film_at(cell);
    return layer.bed + layer.thickness;
}

// The tracer for each metre of the layer.
fn concentration(layer: Film) -> f32 {
    return layer.tracer / max(layer.thickness, 1e-6);
}

// The flux through a cell's west and north faces (xy), and through its east and south faces (zw).
fn fluxes_around(cell: vec2i) -> vec4f {
    let west = textureLoad(film_flux, vec2i(max(cell.x - 1, 0), cell.y), 0).x;
    let north = textureLoad(film_flux, vec2i(cell.x, max(cell.y - 1, 0)), 0).y;
    return vec4f(vec2f(west, north) * vec2f(cell > vec2i(0)), textureLoad(film_flux, cell, 0).xy);
}

// A cell's layer after one pass of the present flux. The tracer moves at its donor's concentration.
fn transported(cell: vec2i) -> Film {
    var layer = film_at(cell);
    let inward = fluxes_around(cell) * vec4f(1.0, 1.0, -1.0, -1.0) * film_grid.dt / film_grid.cell.xyxy;
    let around = vec4f(
        concentration(film_at(cell - vec2i(1, 0))),
        concentration(film_at(cell - vec2i(0, 1))),
        concentration(film_at(cell + vec2i(1, 0))),
        concentration(film_at(cell + vec2i(0, 1))),
    );
    let donors = select(vec4f(concentration(layer)), around, inward > vec4f(0.0));
    layer.tracer = max(layer.tracer + dot(inward, donors), 0.0);
    layer.thickness = max(layer.thickness + dot(inward, vec4f(1.0)), 0.0);
    return layer;
}
