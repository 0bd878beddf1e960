// Updates the flux of ice between the blocks.

#import glaciers/model
#import system/film_flux

fn mobility(thickness: f32, slope: f32, donor: Film, block: vec2i) -> vec2f {
    return vec2f(ice_diffusivity(thickness, slope), 1.0);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    store_fluxes(vec2i(id.xy));
}
