// Wind, snow and moisture as still fields, estimated from the shape of the land. The weights are chosen for looks.
// Live snow and moisture take their places where those systems run.

#import surface/inputs

// Metres of water in snow that hides the ground.
const FULL_SNOW = 0.08;

// How steeply the ground rises to a cell from `metres` upwind (after Winstral 2002).
fn rise_from_upwind(cell: vec2i, altitude: f32, metres: f32) -> f32 {
    let reach = max(metres, 1.5 * max(grid.cell.x, grid.cell.y));
    let upwind = nearest_on_map(cell + vec2i(floor(conditions.upwind * reach / grid.cell + 0.5)));
    return (altitude - height_at(upwind)) / reach;
}

fn extra_sun(inputs: Inputs) -> f32 {
    return inputs.sun - max(conditions.noon_sun.y, 0.0);
}

fn ridge_of(inputs: Inputs) -> f32 {
    return clamp(inputs.curvature, -0.3, 0.3);
}

// Snow lasts in shade, in lees and in hollows. It lies where this is over 1.
fn snow_lasting(inputs: Inputs, cold: f32) -> f32 {
    return cold - 0.22 * extra_sun(inputs) - 0.2 * (inputs.wind - 0.5) - 0.35 * ridge_of(inputs) + 0.16 * (inputs.noise - 0.5);
}

// It leaves cliffs bare, and water melts it.
fn snow_held(inputs: Inputs) -> f32 {
    return (1.0 - smoothstep(36.0, 56.0, inputs.slope + 14.0 * (inputs.wind - 0.5) + 25.0 * ridge_of(inputs))) * (1.0 - smoothstep(0.08, 0.4, inputs.water));
}

fn estimated(cell: vec2i, measured: Inputs) -> Inputs {
    var inputs = measured;
    let rise = rise_from_upwind(cell, inputs.altitude, 30.0) + rise_from_upwind(cell, inputs.altitude, 120.0) + rise_from_upwind(cell, inputs.altitude, 500.0);
    inputs.wind = saturate(0.4 + 0.3 * rise + 0.2 * inputs.height);
    inputs.cold = 1.0 + (inputs.altitude - conditions.snow_line) / conditions.cold_span;
    inputs.snow = smoothstep(0.88, 1.12, snow_lasting(inputs, inputs.cold)) * snow_held(inputs);

    let gathered = clamp(lay_at((vec2f(cell) + 0.5) * grid.cell).wetness - 6.0, -3.0, 6.0);
    let estimate = conditions.moisture + 0.05 * gathered - 0.3 * extra_sun(inputs) - 0.12 * (inputs.wind - 0.5) - 0.3 * ridge_of(inputs);
    inputs.moisture = max(saturate(estimate), smoothstep(0.02, 0.3, inputs.water));
    return inputs;
}

fn with_still_fields(cell: vec2i, measured: Inputs) -> Inputs {
    var inputs = estimated(cell, measured);
    let lying = smoothstep(0.0, FULL_SNOW, texel_or_only(snowpack, cell).x * (0.5 + inputs.noise)) * snow_held(inputs);
    inputs.snow = select(inputs.snow, lying, is_kept(snowpack));
    inputs.moisture = select(inputs.moisture, max(texel_or_only(soil_water, cell).y, smoothstep(0.02, 0.3, inputs.water)), is_kept(soil_water));
    return inputs;
}
