// Static estimates of wind exposure, snow and moisture, from the shape of the land. Their coefficients are chosen for
// looks. Simulated snow and soil moisture replace them where those systems run.

#import surface/inputs

// The snow water equivalent, in metres, that hides the ground.
const FULL_SNOW = 0.08;

// Returns the slope up to a cell from a point `metres` upwind (after Winstral et al. 2002).
fn upwind_slope(cell: vec2i, altitude: f32, metres: f32) -> f32 {
    let reach = max(metres, 1.5 * max(grid.cell.x, grid.cell.y));
    return (altitude - ground_toward(cell, conditions.upwind, reach).x) / reach;
}

// Returns how much more noon sun a slope gets than level ground does, as a fraction of the sun on ground that faces it.
fn excess_insolation(inputs: Inputs) -> f32 {
    return inputs.sun - max(conditions.noon_sun.y, 0.0);
}

// Returns the curvature, which is positive on ridges, limited so that a sharp crest does not outweigh the other terms.
fn convexity(inputs: Inputs) -> f32 {
    return clamp(inputs.curvature, -0.3, 0.3);
}

// Returns an index of how well snow lasts. The ground is half covered at 1. Snow lasts in shade, on lee slopes and in
// hollows. `cold` is 1 at the snow line. The wind exposure and the noise run from 0 to 1.
fn snow_persistence(inputs: Inputs, cold: f32) -> f32 {
    return cold - 0.22 * excess_insolation(inputs) - 0.2 * (inputs.wind - 0.5) - 0.35 * convexity(inputs)
        + 0.16 * (inputs.noise - 0.5);
}

// Returns the fraction of the ground that snow covers all year, before cliffs and water take theirs.
fn perennial_snow(inputs: Inputs) -> f32 {
    return smoothstep(0.88, 1.12, snow_persistence(inputs, inputs.cold));
}

// Returns the fraction of snow that the ground retains: cliffs shed it, and water melts it. The slope is in degrees,
// and `water` is the mean depth in metres.
fn snow_retention(inputs: Inputs) -> f32 {
    return (1.0 - smoothstep(36.0, 56.0, inputs.slope + 14.0 * (inputs.wind - 0.5) + 25.0 * convexity(inputs)))
        * (1.0 - smoothstep(0.08, 0.4, inputs.water));
}

// Adds wind, cold, and the static estimates of snow and moisture to the measured inputs. All but cold run from 0 to 1.
// Wind exposure is greatest on high ground that stands above the land upwind of it.
fn with_estimates(cell: vec2i, measured: Inputs) -> Inputs {
    var inputs = measured;
    let rise = upwind_slope(cell, inputs.altitude, 30.0) + upwind_slope(cell, inputs.altitude, 120.0)
        + upwind_slope(cell, inputs.altitude, 500.0);
    inputs.wind = saturate(0.4 + 0.3 * rise + 0.2 * inputs.height);
    inputs.cold = 1.0 + (inputs.altitude - conditions.snow_line) / conditions.cold_span;
    inputs.snow = perennial_snow(inputs) * snow_retention(inputs);

    // The topographic wetness index is about 5 on a hillside, and over 10 on a valley floor.
    let gathered = clamp(terrain_analysis_at(place_on_whole(cell)).wetness - 6.0, -3.0, 6.0);
    let estimate = conditions.moisture + 0.05 * gathered - 0.3 * excess_insolation(inputs) - 0.12 * (inputs.wind - 0.5)
        - 0.3 * convexity(inputs);
    inputs.moisture = max(saturate(estimate), smoothstep(0.02, 0.3, inputs.water));
    return inputs;
}

// Completes the inputs, with simulated snow and soil moisture where they exist and static estimates elsewhere.
fn with_snow_and_moisture(cell: vec2i, measured: Inputs) -> Inputs {
    var inputs = with_estimates(cell, measured);
    let lying =
        smoothstep(0.0, FULL_SNOW, snowpack_at(cell) * (0.5 + inputs.noise)) * snow_retention(inputs);
    inputs.snow = select(inputs.snow, lying, is_allocated(snowpack));
    inputs.moisture = select(
        inputs.moisture,
        max(soil_water_at(cell).mean_saturation, smoothstep(0.02, 0.3, inputs.water)),
        is_allocated(soil_water),
    );
    return inputs;
}
