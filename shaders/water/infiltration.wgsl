// Infiltration over one coupling interval. The water step has already withheld some of the rain, at the `rain_loss`
// that this kernel predicted. It takes whatever more the law asks for from the water on the ground, and predicts again.

#import fields/mass_balance
#import fields/rain
#import fields/stores
#import fields/storm
#import fields/time
#import fields/water

override IS_CURVE_NUMBER: bool;

// The cells that one thread computes. It adds their losses to the mass balance together.
const STRIP = 8;

struct InfiltrationUniform {
    // The rain that the water step adds itself in m/s, before it is multiplied by its pattern and the storm.
    rain: f32,
    // No coupling interval is longer than this many seconds.
    horizon: f32,
    // The initial abstraction, as a fraction of the retention.
    abstraction: f32,
    // 1 to cover the interval, or 0 only to predict.
    elapsed: f32,
}

@group(0) @binding(auto) var<uniform> soil: InfiltrationUniform;
@group(0) @binding(auto) var<uniform> clock: ClockUniform;
// The saturated hydraulic conductivity, in m/s.
@group(0) @binding(auto) var conductivity: texture_2d<f32>;
// Green and Ampt's suction times the moisture deficit, or a curve number's potential retention, in metres.
@group(0) @binding(auto) var retention: texture_2d<f32>;
// The water that has soaked in (x) and the rain that has fallen (y), in metres.
@group(0) @binding(auto) var infiltrated: texture_2d<f32>;
@group(0) @binding(auto) var infiltrated_next: texture_storage_2d<rg32float, write>;
@group(0) @binding(auto) var rain_loss: texture_storage_2d<r32float, read_write>;

// x − ln(1 + x), by a series where the subtraction would cancel.
fn log_remainder(x: f32) -> f32 {
    return select(x - log(1.0 + x), x * x * (0.5 - x * (1.0 / 3.0 - 0.25 * x)), x < 0.05);
}

// The metres that ponded ground takes in after `before`, in a time in which gravity alone would draw `drawn`. This is
// the approximation of Li, Stevens and Simons (1976), which is up to 8% low.
fn approximate_intake(before: f32, suction: f32, drawn: f32) -> f32 {
    let half = before - 0.5 * drawn;
    let product = 2.0 * drawn * (before + suction);
    let root = sqrt(half * half + product);
    return select(root - half, product / max(root + half, 1e-30), half > 0.0);
}

// The same, with a Newton step on Green and Ampt's equation, which brings it within 0.3%.
fn ponded_intake(before: f32, suction: f32, drawn: f32) -> f32 {
    let guess = approximate_intake(before, suction, drawn);
    let x = guess / max(before + suction, 1e-12);
    let residual = before * x + suction * log_remainder(x) - drawn;
    let corrected = guess - residual * (before + suction + guess) / max(before + guess, 1e-20);
    return select(drawn, max(corrected, 0.0), suction > 0.0);
}

// The fraction of further rain that a curve number's ground still retains after this much, as its square root.
fn unfilled(rain: f32, retained: f32) -> f32 {
    return retained / max(max(rain - soil.abstraction * retained, 0.0) + retained, 1e-20);
}

// Steps one cell, and returns the metres of water that it takes from the surface.
fn step_cell(cell: vec2i, storm_span: StormSpan) -> f32 {
    var flow = water_at(cell);
    let is_land = f32(!is_wall(flow));
    let span = clock.coupling_interval * soil.elapsed;
    let rain = is_land * soil.rain * rain_pattern_at(cell) * storm_factor_at(cell, storm_span);
    let retained = load_clamped(retention, cell).x;
    let predicted = textureLoad(rain_loss, cell).x;
    var totals = textureLoad(infiltrated, cell, 0).xy;
    totals.y += rain * span;

    var withheld = rain * predicted * span;
    var wanted = 0.0;
    var drawing = 0.0;
    if IS_CURVE_NUMBER {
        let runoff = max(totals.y - soil.abstraction * retained, 0.0) * (1.0 - unfilled(totals.y, retained));
        wanted = totals.y - runoff - totals.x;
    } else {
        drawing = load_clamped(conductivity, cell).x;
        withheld = min(rain, predicted) * span;
        wanted = ponded_intake(totals.x, retained, drawing * span);
    }
    // The amount is rounded with a dither to what the depth can lose exactly.
    let quantum = ulp(vec4f(flow.depth)).x;
    let rounding = 0.999 * dither(hash_cell(cell, 0u) + clock.step);
    let taken = min(floor(soil.elapsed * max(wanted - withheld, 0.0) / quantum + rounding) * quantum, flow.depth);
    flow.depth -= taken;
    totals.x += withheld + taken;
    store_water(cell, flow);
    textureStore(infiltrated_next, cell, vec4f(totals, 0.0, 0.0));

    // Each prediction errs low, since water can be taken later but not given back.
    if IS_CURVE_NUMBER {
        let root = unfilled(totals.y + rain * soil.horizon, retained);
        textureStore(rain_loss, cell, vec4f(root * root));
    } else {
        let intake = approximate_intake(totals.x, retained, drawing * soil.horizon);
        textureStore(rain_loss, cell, vec4f(intake / soil.horizon));
    }
    return taken;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    // The threads also cover the border of ghost cells, which starts at -1.
    let start = vec2i(id.xy) * vec2i(1, STRIP) - 1;
    let storm_span = storm.coupling_interval;
    var taken = 0.0;
    for (var cell = start; cell.y < min(start.y + STRIP, grid.size.y + 1) && cell.x <= grid.size.x; cell.y++) {
        if on_map(cell) {
            taken += step_cell(cell, storm_span);
        } else {
            copy_ghost_cell(cell);
        }
    }
    record_flux(WATER_REMOVED, taken, start + 1, clock.step);
}
