// Wind, snow and moisture as still fields, estimated from the shape of the land. The weights are chosen for looks.

#import surface/inputs

// How steeply the ground rises to a cell from `metres` upwind (after Winstral 2002).
fn rise_from_upwind(cell: vec2i, altitude: f32, metres: f32) -> f32 {
    let reach = max(metres, 1.5 * max(grid.cell.x, grid.cell.y));
    let upwind = nearest_on_map(cell + vec2i(floor(conditions.upwind * reach / grid.cell + 0.5)));
    return (altitude - height_at(upwind)) / reach;
}

fn with_still_fields(cell: vec2i, measured: Inputs) -> Inputs {
    var inputs = measured;
    let rise = rise_from_upwind(cell, inputs.altitude, 30.0) + rise_from_upwind(cell, inputs.altitude, 120.0) + rise_from_upwind(cell, inputs.altitude, 500.0);
    inputs.wind = saturate(0.4 + 0.3 * rise + 0.2 * inputs.height);
    inputs.cold = 1.0 + (inputs.altitude - conditions.snow_line) / conditions.cold_span;

    // Snow lasts in shade, in lees and in hollows. It slides off cliffs, and water melts it.
    let extra_sun = inputs.sun - max(conditions.noon_sun.y, 0.0);
    let ridge = clamp(inputs.curvature, -0.3, 0.3);
    let lasting = inputs.cold - 0.22 * extra_sun - 0.2 * (inputs.wind - 0.5) - 0.35 * ridge + 0.16 * (inputs.noise - 0.5);
    let held = 1.0 - smoothstep(36.0, 56.0, inputs.slope + 14.0 * (inputs.wind - 0.5) + 25.0 * ridge);
    inputs.snow = smoothstep(0.88, 1.12, lasting) * held * (1.0 - smoothstep(0.08, 0.4, inputs.water));

    let gathered = clamp(lay_at((vec2f(cell) + 0.5) * grid.cell).wetness - 6.0, -3.0, 6.0);
    let estimate = conditions.moisture + 0.05 * gathered - 0.3 * extra_sun - 0.12 * (inputs.wind - 0.5) - 0.3 * ridge;
    inputs.moisture = max(saturate(estimate), smoothstep(0.02, 0.3, inputs.water));
    return inputs;
}
