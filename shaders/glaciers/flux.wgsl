// Updates the flux of ice between the blocks.

#import glaciers/model
#import system/film_flux

fn ice_flux(block: vec2i, along: vec2i) -> f32 {
    let face = face_at(block, along);
    return relaxed_flux(face, ice_diffusivity(face.thickness, face.slope), 1.0);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let block = vec2i(id.xy);
    if on_film(block) {
        let fluxes = vec2f(ice_flux(block, vec2i(1, 0)), ice_flux(block, vec2i(0, 1)));
        textureStore(film_flux_next, block, fluxes.xyxy);
    }
}
