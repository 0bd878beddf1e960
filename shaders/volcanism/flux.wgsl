// Updates the flux of lava between the cells.

#import system/film_flux
#import volcanism/model

// As `volcanism/load` writes it.
@group(0) @binding(auto) var sources: texture_2d<f32>;

// The weight of a cubic metre of lava, in newtons.
const SPECIFIC_WEIGHT = 2600.0 * 9.81;
// Lava that has lost all of its heat is stiffer by e to this power.
const STIFFENING = 2.0;

fn bingham_flux(cell: vec2i, along: vec2i) -> f32 {
    let face = face_at(cell, along);
    let stiffness = exp(STIFFENING * (1.0 - saturate(face.concentration)));
    let stress = max(SPECIFIC_WEIGHT * face.thickness * face.slope, 1e-9);
    let plug = min(stiffness * textureLoad(sources, cell, 0).z / stress, 1.0);
    // This is 1 − 1.5a + 0.5a³, in a form that is exactly 0 where the lava stops.
    let yielded = 0.5 * (1.0 - plug) * (1.0 - plug) * (2.0 + plug);
    let cubed = face.thickness * face.thickness * face.thickness;
    let newtonian = SPECIFIC_WEIGHT * cubed / (3.0 * volcano.viscosity * stiffness);
    // A pass takes only a part of what is over the yield thickness, so that a flow does not overshoot it.
    return relaxed_flux(face, newtonian * yielded, 0.3 * (1.0 - plug));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if on_film(cell) {
        let fluxes = vec2f(bingham_flux(cell, vec2i(1, 0)), bingham_flux(cell, vec2i(0, 1)));
        textureStore(film_flux_next, cell, fluxes.xyxy);
    }
}
