// Writes the ice of each cell: its thickness, its balance, its speed and the debris that streaks it.

#import fields/ground
#import fields/stores
#import glaciers/refine
#import noise/value

@group(0) @binding(auto) var equilibrium_line: texture_2d<f32>;
@group(0) @binding(auto) var ice: texture_storage_2d<rgba32float, write>;

// The steps up a flow line, each of one block, over which noise is averaged to give the flow bands.
const BAND_STEPS = 14;
// The debris that hides half of the ice, as a fraction of the ice's thickness.
const HALF_COVER = 0.02;

// The flux at a point that is given in blocks, interpolated bilinearly.
fn flux_at(point: vec2f) -> vec2f {
    let corner = vec2i(floor(point - 0.5));
    let within = fract(point - 0.5);
    return mix(
        mix(centre_flux(corner), centre_flux(corner + EAST), within.x),
        mix(centre_flux(corner + SOUTH), centre_flux(corner + 1), within.x),
        within.y,
    );
}

// Noise of about -1 to 1 that is constant along the flow, by line integral convolution.
fn flow_bands(start: vec2f, steps: i32) -> f32 {
    var point = start;
    var sum = 0.0;
    // The noise is at least three cells wide, so that the map can hold it.
    let frequency = min(f32(glacier.block) / 3.0, 1.6);
    for (var index = 0; index < steps; index++) {
        let flux = flux_at(point);
        let stride = flux / max(length(flux), 1e-9);
        sum += value_noise(frequency * point, glacier.seed).x;
        sum += value_noise(frequency * (point - 0.5 * stride), glacier.seed).x;
        point -= stride;
    }
    return sum / sqrt(f32(2 * BAND_STEPS));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let height = height_at(cell);
    let fitted = fitted_ice(stencil_at(cell), height);
    let balance = surface_balance(height + fitted.thickness - load_clamped(equilibrium_line, cell).x);
    let point = (vec2f(cell) + 0.5) / f32(glacier.block);
    let speed = length(flux_at(point)) / max(fitted.mean_thickness, 1.0) * f32(fitted.thickness > 0.0);
    let bands = flow_bands(point, select(0, BAND_STEPS, fitted.thickness > 0.0));
    // Melt concentrates the debris toward the snout, and the walls shed more onto the thin sides.
    let cover = fitted.debris / (fitted.debris + HALF_COVER * max(fitted.mean_thickness, 1.0));
    let sides = 1.0 - smoothstep(5.0, 45.0, fitted.thickness);
    let dirt = saturate(0.12 + 0.3 * bands + 0.6 * cover + 0.45 * sides);
    textureStore(ice, cell, vec4f(fitted.thickness, balance, speed, dirt));
}
