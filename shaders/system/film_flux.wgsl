// The flux of a thin film through the faces of its cells.

#import system/thin_film

// An explicit pass is stable up to this product of diffusivity and time, over a cell's area.
const MAX_DIFFUSION_NUMBER = 0.11;

// The face between a cell and its neighbour to the east or the south.
struct Face {
    // The surface's fall toward the neighbour, and the magnitude of its whole gradient.
    fall: f32,
    slope: f32,
    // The film's thickness at the face, and the concentration of its tracer.
    thickness: f32,
    concentration: f32,
    // The thickness in the cell (x) and in its neighbour (y). Both are 0 at the grid's edge.
    sides: vec2f,
    // The metres from one to the other.
    spacing: f32,
    // The flux of the last pass.
    last_flux: f32,
}

fn face_at(cell: vec2i, along: vec2i) -> Face {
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
    return Face(
        fall,
        length(vec2f(fall, 0.25 * sideways / spacing.y)),
        // The mean is accurate where the film is smooth, but at a cliff it would draw on more than the donor has.
        min(donor.thickness, 0.5 * (here.thickness + there.thickness)),
        concentration(donor),
        vec2f(here.thickness, there.thickness) * f32(on_film(cell + along)),
        spacing.x,
        dot(textureLoad(film_flux, cell, 0).xy, vec2f(along)),
    );
}

// A face's new flux. It takes at most the fraction `share` of its donor in a pass, and never over a quarter, so that no
// thickness goes negative.
fn relaxed_flux(face: Face, diffusivity: f32, share: f32) -> f32 {
    let side = min(film_grid.cell.x, film_grid.cell.y);
    let stable = MAX_DIFFUSION_NUMBER * side * side / film_grid.dt;
    let flux = mix(face.last_flux, diffusivity * face.fall, stable / max(diffusivity, stable));
    let most = min(share, 0.25) * face.spacing / film_grid.dt * face.sides;
    return clamp(flux, -most.y, most.x);
}
