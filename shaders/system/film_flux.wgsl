// Updates the flux of a thin film. The importer defines `mobility(thickness, slope, donor, cell)`, which returns the
// diffusivity (x), and the fraction of the donor that one face may take in a pass (y).

#import system/thin_film

// An explicit pass is stable up to this product of diffusivity and time, over a cell's area.
const MAX_DIFFUSION_NUMBER = 0.11;

// The flux from a cell to its neighbour in the direction `along`, given that of the last pass.
fn face_flux(cell: vec2i, along: vec2i, last: f32) -> f32 {
    let across = along.yx;
    let spacing = vec2f(dot(film_grid.cell, vec2f(along)), dot(film_grid.cell, vec2f(across)));
    let here = film_at(cell);
    let there = film_at(cell + along);
    let fall = ((here.bed - there.bed) + (here.thickness - there.thickness)) / spacing.x;
    // With only the slope across the face, a round dome would spread as a square.
    let sideways = (film_surface_at(cell + across) - film_surface_at(cell - across))
        + (film_surface_at(cell + along + across) - film_surface_at(cell + along - across));
    var donor = there;
    if fall > 0.0 {
        donor = here;
    }
    // The mean is accurate where the layer is smooth, but at a cliff it would draw on ice that the donor lacks.
    let thickness = min(donor.thickness, 0.5 * (here.thickness + there.thickness));
    let freedom = mobility(thickness, length(vec2f(fall, 0.25 * sideways / spacing.y)), donor, cell);
    let side = min(spacing.x, spacing.y);
    let stable = MAX_DIFFUSION_NUMBER * side * side / film_grid.dt;
    let flux = mix(last, freedom.x * fall, stable / max(freedom.x, stable));
    // No face takes more than a quarter of its donor, so no thickness goes negative.
    let most = min(freedom.y, 0.25) * spacing.x / film_grid.dt;
    return select(0.0, clamp(flux, -most * there.thickness, most * here.thickness), on_film(cell + along));
}

fn store_fluxes(cell: vec2i) {
    if on_film(cell) {
        let last = textureLoad(film_flux, cell, 0);
        let fluxes = vec2f(face_flux(cell, vec2i(1, 0), last.x), face_flux(cell, vec2i(0, 1), last.y));
        textureStore(film_flux_next, cell, vec4f(fluxes, 0.0, 0.0));
    }
}
