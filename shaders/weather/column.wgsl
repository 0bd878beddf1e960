// The vertical water balance of each cell over one coupling interval, which is the time since this kernel last ran:
// rain or snow falls, snow melts, and the soil takes in water, dries and drains.
//
// The weather runs `time_lapse` times as fast as the rivers, whose time is the simulated seconds. Snow and soil go
// through all of the weather's time. The rivers get only the runoff of the simulated seconds, and the rest is counted
// in the mass balance as skipped.

#import fields/ground
#import fields/mass_balance
#import fields/stores
#import fields/storm
#import fields/water
#import weather/land_surface

override HAS_SNOW: bool;
override HAS_SOIL: bool;
override HAS_RIVERS: bool;

// The cells that one thread computes. It adds their fluxes to the mass balance together.
const STRIP = 8;

// The metres of water that every flux of the present cell is a multiple of, so that no sum of them rounds.
var<private> quantum: f32;
// A low-discrepancy sequence from 0 to 1, for stochastic rounding.
var<private> rounding: f32;

// Rounds a depth of water to a multiple of `quantum`, up or down at random so that it is right on average.
fn quantise(metres: f32) -> f32 {
    // The step comes from the golden ratio.
    rounding = fract(rounding + 0.381966);
    return quantise_steadily(metres);
}

// The same with the last offset again, so that a term that is 0 leaves the rounding of the others as it is.
fn quantise_steadily(metres: f32) -> f32 {
    // The 0.999 keeps an exact multiple from rounding up.
    return floor(metres / quantum + 0.999 * rounding) * quantum;
}

// Steps one cell's snow, soil and surface water. Returns the metres of water that fell, that left by evaporation, by
// percolation or as snow beyond `MAX_STORAGE`, and that the time-lapse skipped.
fn step_cell(cell: vec2i, sun_today: SunPath, storm_span: StormSpan) -> vec3f {
    var flow = water_at(cell);
    let is_land = f32(!is_wall(flow));
    let gradient = gradient_at(cell);
    let metres = (vec2f(cell) + 0.5) * grid.cell;
    // The simulated seconds, the weather's seconds, and those of the weather's in which it rains.
    let dt = clock.coupling_interval;
    let span = dt * land.time_lapse;
    let wet_span = mix(dt, span, land.wet_fraction);
    let from_scene = rain_pattern_at(cell) * land.rainfall.steady * storm_factor_at(cell, storm_span);
    let rate = is_land * (from_scene + cloud_rain(land.rainfall, metres, gradient));
    quantum = max(STORAGE_QUANTUM, ulp(vec4f(flow.depth + rate * dt)).x);
    rounding = dither(hash_cell(cell, land.seed) + clock.step);

    let temperature = temperature_at(flow.ground * is_land);
    // Full cloud cover blocks 70% of the sun.
    let unclouded = 1.0 - 0.7 * cloud_cover_at(metres, land.rainfall.width).fraction;
    let sun = unclouded * mean_insolation(sun_today, gradient);
    let flooded = smoothstep(0.05, 0.3, flow.depth);
    let precipitation = quantise(rate * wet_span);
    var rain = precipitation;
    // Snowmelt, and later the soil's drainage too.
    var released = 0.0;
    var lost = 0.0;
    // The fraction of the soil that neither water nor snow covers.
    var exposed = 1.0 - flooded;
    if HAS_SNOW {
        // Precipitation turns from snow to rain between -1 °C and 2 °C.
        let frozen_fraction = 1.0 - smoothstep(-1.0, 2.0, temperature);
        let snowfall = min(quantise(precipitation * frozen_fraction * (1.0 - flooded)), precipitation);
        let snow = textureLoad(snowpack, cell, 0).x + snowfall;
        // A day whose mean is below freezing may still have a warm afternoon, which a parabola accounts for. `swing` is
        // the half range in °C that the interval does not resolve, and `degrees` is the mean excess over freezing.
        let swing = 0.5 + land.daily_amplitude * (1.0 - diurnal_weight());
        let near_freezing = (temperature + swing) * (temperature + swing) / (4.0 * swing);
        let degrees = select(max(temperature, 0.0), near_freezing, abs(temperature) < swing);
        // Warm air, sunshine and standing water each melt snow. A film under 3 cm deep does not count.
        let melt_rate = land.temperature_melt * degrees
            + land.radiation_melt * sun * smoothstep(-5.0, 1.0, temperature)
            + land.water_melt * min(max(flow.depth - 0.03, 0.0), 1.0);
        released = min(quantise(melt_rate * span), snow);
        lost = max(snow - released - MAX_STORAGE, 0.0);
        rain -= snowfall;
        exposed *= 1.0 - smoothstep(0.0, 0.03, snow);
        textureStore(snowpack_next, cell, vec4f(snow - released - lost));
    }
    if HAS_SOIL {
        let before = soil_water_at(cell);
        let deficit = floor(max(land.capacity - before.depth, 0.0) / quantum) * quantum * is_land;
        let fill_rate = land.infiltration / land.capacity;
        let from_rain = min(min(quantise(deficit * one_minus_exp(fill_rate * wet_span)), deficit), rain);
        let from_melt = min(min(quantise(deficit * one_minus_exp(fill_rate * span)), deficit - from_rain), released);
        // Standing water infiltrates only in the simulated seconds, and only as far as the rain has not already.
        let potential = quantise(deficit * one_minus_exp(fill_rate * dt));
        let unused = max(potential - quantise(from_rain * dt / max(wet_span, 1e-20)), 0.0);
        let from_pond = min(min(unused, deficit - from_rain - from_melt), floor(flow.depth / quantum) * quantum);
        var soil = before.depth + from_rain + from_melt + from_pond;
        // Gravity draws on what is left of all three, however full the soil is. What does not fit percolates.
        let conductivity = land.conductivity * is_land;
        let rain_drawn = min(quantise_steadily(conductivity * wet_span), rain - from_rain);
        let melt_drawn = min(quantise_steadily(conductivity * span), released - from_melt);
        let from_above = rain_drawn * dt / max(wet_span, 1e-20) + melt_drawn / land.time_lapse;
        let undrawn = max(conductivity * dt - from_above, 0.0);
        let pond_drawn = min(quantise_steadily(undrawn), floor(flow.depth / quantum) * quantum - from_pond);
        let drawn = rain_drawn + melt_drawn + pond_drawn;
        let held = min(drawn, deficit - from_rain - from_melt - from_pond);
        soil += held;

        // Evaporation grows with the sun, and with warmth up to 18 °C. The factors are chosen for looks.
        let evaporation_rate = land.drying * exposed * saturate(0.1 + temperature / 20.0) * (0.4 + 2.0 * sun);
        let evaporated = min(quantise(soil * one_minus_exp(evaporation_rate * span / land.capacity)), soil);
        let saturation = min(soil / land.capacity, 1.0);
        let drainage_rate = land.seepage * (1.0 - flooded) * saturation * saturation * saturation;
        let drained = min(quantise(soil * one_minus_exp(drainage_rate * span / land.capacity)), soil - evaporated);
        // Plants draw fully until the soil is half empty (Allen et al. 1998). Their fuel load stands for their cover.
        let plants = plant_cover_at(cell).fuel * (1.0 - burn_at(cell).scar) * (1.0 - flooded);
        let demand = land.transpiration * plants * saturate(temperature / 18.0) * min(2.0 * saturation, 1.0);
        let transpired = min(quantise_steadily(demand * span), soil - evaporated - drained);
        soil -= evaporated + drained + transpired;
        rain -= from_rain + rain_drawn;
        released += drained - from_melt - melt_drawn;
        lost += evaporated + transpired + (drawn - held);
        flow.depth -= from_pond + pond_drawn;
        let mean_saturation = mix(before.mean_saturation, saturation, span / (land.memory + span));
        textureStore(soil_water_next, cell, vec4f(soil, mean_saturation, 0.0, 0.0));
    }

    var runoff = 0.0;
    if HAS_RIVERS {
        runoff = min(quantise(rain * (dt / max(wet_span, 1e-20)) + released / land.time_lapse), rain + released);
        runoff = select(runoff, rain + released, land.time_lapse == 1.0);
        flow.depth += runoff;
    }
    store_water(cell, flow);
    return vec3f(precipitation, lost, rain + released - runoff);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    // The threads also cover the border of ghost cells, which starts at -1.
    let start = vec2i(id.xy) * vec2i(1, STRIP) - 1;
    let sun_today = sun_path();
    let storm_span = storm.coupling_interval;
    var fluxes = vec3f(0.0);
    for (var cell = start; cell.y < min(start.y + STRIP, grid.size.y + 1) && cell.x <= grid.size.x; cell.y++) {
        if on_map(cell) {
            fluxes += step_cell(cell, sun_today, storm_span);
        } else {
            copy_ghost_cell(cell);
        }
    }
    let fallen = fluxes.x;
    let lost = fluxes.y;
    let skipped = fluxes.z;
    record_flux(WATER_ADDED, fallen, start + 1, clock.step);
    record_flux(WATER_REMOVED, lost + skipped, start + 1, clock.step);
    record_flux(WATER_SKIPPED, skipped, start + 1, clock.step);
}
