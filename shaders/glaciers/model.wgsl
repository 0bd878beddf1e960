// What the glaciers' kernels share. `src/glaciers/mod.rs` gives the equations. The film's cells are blocks of the
// map's, its tracer is debris, and its tally is the ice gained in this step.

#import system/thin_film

// In metres and years. Most members are the `[glaciers]` settings of the same names.
struct GlacierStep {
    // Γd and Γs.
    deformation: f32,
    sliding: f32,
    balance_gradient: f32,
    snowfall: f32,
    moraines: f32,
    sea_level: f32,
    // The length of the step.
    years: f32,
    // The cells along a block's side.
    block: i32,
    has_open_edges: u32,
    // The step's number.
    number: u32,
    @size(8) seed: u32,
}

@group(0) @binding(auto) var<uniform> glacier: GlacierStep;

// The density of ice over that of water.
const RELATIVE_DENSITY = 0.917;

// The flux for a unit slope, in m² a year.
fn ice_diffusivity(thickness: f32, slope: f32) -> f32 {
    let squared = thickness * thickness;
    return (glacier.deformation * squared + glacier.sliding) * squared * thickness * slope * slope;
}

// The metres of ice that a surface gains in a year, at this height over the equilibrium line.
fn surface_balance(height: f32) -> f32 {
    return min(glacier.balance_gradient * height, glacier.snowfall);
}

// The flux at a block's centre, toward the east and the south.
fn centre_flux(block: vec2i) -> vec2f {
    let faces = fluxes_around(clamp(block, vec2i(0), film_grid.size - 1));
    return 0.5 * (faces.xy + faces.zw);
}
