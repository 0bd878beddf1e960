// Spreads fire over one coupling interval, which is the time since this kernel last ran, by minimum travel time. A cell
// that shares an edge with a burning one ignites when a front that left any of its 16 neighbours as that one ignited
// would have reached it. The rate of spread in each direction is an ellipse that the wind and the slope stretch (after
// Rothermel 1972 and Anderson 1983).

#import fields/landforms
#import fields/time
#import fire/fuel
#import noise/hash

// Whether the world has volcanoes.
override HAS_LAVA: bool;
// Whether wind and slope act by the published laws.
override IS_ROTHERMEL: bool;

// Fuel that would burn at less than this fraction of the full rate does not ignite.
const MIN_FLAMMABILITY = 0.04;
const NEIGHBOURS = array(
    vec2i(1, 0), vec2i(0, 1), vec2i(-1, 0), vec2i(0, -1), vec2i(1, 1), vec2i(-1, 1), vec2i(-1, -1), vec2i(1, -1),
    vec2i(2, 1), vec2i(1, 2), vec2i(-1, 2), vec2i(-2, 1), vec2i(-2, -1), vec2i(-1, -2), vec2i(1, -2), vec2i(2, -1),
);

@group(0) @binding(auto) var<uniform> clock: ClockUniform;

// The seconds since a cell ignited, on the fire's own sped-up clock; 0 if it never has, and `EXTINGUISHED` if it has
// gone out.
fn age_at(cell: vec2i) -> f32 {
    return textureLoad(burn, nearest_on_map(cell), 0).x;
}

fn is_burning(age: f32) -> bool {
    return age > 0.0 && age < EXTINGUISHED;
}

// Whether the cells that a diagonal or knight's move from `cell - offset` passes between are burning. Without this test
// the front would jump a stream or a firebreak one cell wide. A diagonal move needs one of the two to burn, and a
// knight's move needs both.
fn is_path_burning(cell: vec2i, offset: vec2i) -> bool {
    let half = vec2f(offset) * 0.5;
    let aside = 0.1 * vec2f(vec2i(-offset.y, offset.x));
    let sides = vec2f(age_at(cell - vec2i(round(half + aside))), age_at(cell - vec2i(round(half - aside))));
    return i32(is_burning(sides.x)) + i32(is_burning(sides.y)) >= abs(offset.x * offset.y);
}

// The shape of a front under this factor of wind and slope.
fn length_to_breadth_of(strength: f32) -> f32 {
    if !IS_ROTHERMEL {
        // These factors are chosen for looks.
        return min(1.0 + 0.13 * strength, 2.2);
    }
    // Anderson's fit, for the wind in m/s that alone would give that factor. FARSITE has the same offset and limit.
    let wind = min(pow(max(strength, 1e-9) / fire.wind_coefficient, 1.0 / fire.wind_exponent), 20.0);
    return clamp(0.936 * exp(0.2566 * wind) + 0.461 * exp(-0.1548 * wind) - 0.397, 1.0, 8.0);
}

// The age that a head fire of this velocity in m/s gives a cell, from between the two neighbours that it passes. A long
// ellipse is much slower along any of the 16 directions than along its own axis.
fn age_from_upwind(cell: vec2i, span: f32, velocity: vec2f) -> f32 {
    let rates = abs(velocity / grid.cell);
    let travel_time = 1.0 / max(rates.x, rates.y);
    let diagonal = vec2i(sign(velocity));
    let straight = diagonal * select(SOUTH, EAST, rates.x > rates.y);
    let ages = vec2f(age_at(cell - straight), age_at(cell - diagonal));
    let between = mix(ages.x, ages.y, min(rates.x, rates.y) * travel_time);
    let is_front = is_burning(ages.x) && is_burning(ages.y) && between < 1.5 * travel_time + 3.0 * span;
    return select(0.0, between + span - travel_time, is_front && on_map(cell - diagonal));
}

// The seconds for which a cell will have burnt at the end of this `span`, or 0 if no front reaches it. Fire crosses the
// cell at `rate_fraction` of its full rate.
fn age_on_arrival(cell: vec2i, span: f32, rate_fraction: f32) -> f32 {
    let gradient = gradient_at(cell);
    let wind_and_slope = fire.wind_factor + fire.slope_factor * select(1.0, length(gradient), IS_ROTHERMEL) * gradient;
    let strength = length(wind_and_slope);
    let length_to_breadth = length_to_breadth_of(strength);
    let eccentricity = sqrt(1.0 - 1.0 / (length_to_breadth * length_to_breadth));
    let head_rate = fire.base_rate * max(rate_fraction, MIN_FLAMMABILITY) * (1.0 + strength);
    // The tip of a long ellipse waits for the cells on its flanks, so it may be dated back by the time they take.
    let flank_time = select(0.0, length(grid.cell) * eccentricity / (head_rate * (1.0 - eccentricity)), IS_ROTHERMEL);
    var age = 0.0;
    for (var index = 0; index < 16 && rate_fraction > MIN_FLAMMABILITY; index++) {
        let offset = NEIGHBOURS[index];
        let metres = vec2f(offset) * grid.cell;
        let elliptical_distance = length(metres) - eccentricity * dot(metres, wind_and_slope) / max(strength, 1e-9);
        let travel_time = elliptical_distance / (head_rate * (1.0 - eccentricity));
        let neighbour_age = age_at(cell - offset);
        // Only a neighbour at the front counts, so one that burnt long ago does not ignite fuel that has dried since.
        // The front is those cells that are younger than 1.5 travel times plus three spans.
        let is_front = is_burning(neighbour_age) && neighbour_age < 1.5 * travel_time + 3.0 * span + flank_time
            && on_map(cell - offset) && is_path_burning(cell, offset);
        age = max(age, select(0.0, neighbour_age + span - travel_time, is_front));
    }
    if IS_ROTHERMEL && rate_fraction > MIN_FLAMMABILITY && strength > 1e-3 {
        age = max(age, age_from_upwind(cell, span, head_rate * wind_and_slope / strength));
    }
    return min(age, 2.0 * span + flank_time);
}

// Whether molten lava is within two cells. Nothing grows on lava itself, nor on the cells that its edge blurs into.
fn is_near_lava(cell: vec2i) -> bool {
    var molten = 0.0;
    for (var index = 0; index < 16; index++) {
        molten += lava_at(nearest_on_map(cell + NEIGHBOURS[index])).molten;
    }
    return molten > 0.1;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    // The fire runs `time_lapse` times as fast as the simulation, and `span` is this run's length in the fire's
    // seconds.
    let span = clock.coupling_interval * fire.time_lapse + fire.head_start_dt;
    var state = burn_at(cell);
    let is_near = is_burning(age_at(cell + EAST)) || is_burning(age_at(cell - EAST))
        || is_burning(age_at(cell + SOUTH)) || is_burning(age_at(cell - SOUTH));
    let may_ignite = state.scar < CHARRED && is_near;
    let suppression = suppression_at(cell);
    var age = 0.0;
    if may_ignite {
        age = age_on_arrival(cell, span, flammability(cell) * (1.0 - suppression));
    }
    if HAS_LAVA && state.scar < CHARRED && is_near_lava(cell) {
        age = max(age, select(0.0, span, flammability(cell) * (1.0 - suppression) > MIN_FLAMMABILITY));
    }
    // A fire goes out when rain, water or snow smothers it, or when its scar, which fades from 1, is under `CHARRED`.
    if is_burning(state.age) {
        state.age =
            select(min(state.age + span, EXTINGUISHED), EXTINGUISHED, suppression >= 1.0 || state.scar < CHARRED);
    }
    // The scar heals in dithered steps of 2⁻¹⁶, because one interval's healing is below the precision of an f32.
    let healed = floor(fire.recovery_rate * clock.coupling_interval * 65536.0 + dither(clock.step)) / 65536.0;
    let next = select(vec2f(state.age, max(state.scar - healed, 0.0)), vec2f(age, 1.0), age > 0.0);
    textureStore(burn_next, cell, vec4f(next, 0.0, 0.0));
}
