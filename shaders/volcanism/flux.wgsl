// Updates the flux of lava between the cells.

#import system/film_flux
#import volcanism/model

// As `volcanism/load` writes it.
@group(0) @binding(auto) var sources: texture_2d<f32>;

// The weight of a cubic metre of lava, in newtons.
const SPECIFIC_WEIGHT = 2600.0 * 9.81;
// Lava that has lost all of its heat is stiffer by e to this power.
const STIFFENING = 2.0;

fn mobility(thickness: f32, slope: f32, donor: Film, cell: vec2i) -> vec2f {
    let stiffness = exp(STIFFENING * (1.0 - saturate(concentration(donor))));
    let stress = max(SPECIFIC_WEIGHT * thickness * slope, 1e-9);
    let plug = min(stiffness * textureLoad(sources, cell, 0).z / stress, 1.0);
    // This is 1 − 1.5a + 0.5a³, in a form that is exactly 0 where the lava stops.
    let yielded = 0.5 * (1.0 - plug) * (1.0 - plug) * (2.0 + plug);
    let newtonian = SPECIFIC_WEIGHT * thickness * thickness * thickness / (3.0 * volcano.viscosity * stiffness);
    // A pass takes only a part of what is over the yield thickness, so that a flow does not overshoot it.
    return vec2f(newtonian * yielded, 0.3 * (1.0 - plug));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    store_fluxes(vec2i(id.xy));
}
