// A spell of fire. A cell catches when the front, leaving any of 16 neighbours as that one caught, would have reached it.
// The front's speed in each direction is an ellipse, stretched by the wind and the slope (after Rothermel 1972 and Anderson 1983).

#import fields/time
#import fire/fuel
#import noise/hash

// Fuel that carries a fire at less than this share of its speed does not catch.
const LEAST = 0.04;
const WAYS = array(
    vec2i(1, 0), vec2i(0, 1), vec2i(-1, 0), vec2i(0, -1), vec2i(1, 1), vec2i(-1, 1), vec2i(-1, -1), vec2i(1, -1),
    vec2i(2, 1), vec2i(1, 2), vec2i(-1, 2), vec2i(-2, 1), vec2i(-2, -1), vec2i(-1, -2), vec2i(1, -2), vec2i(2, -1),
);

@group(0) @binding(auto) var<uniform> clock: Clock;

fn age_at(cell: vec2i) -> f32 {
    return textureLoad(blaze, nearest_on_map(cell), 0).x;
}

fn is_alight(age: f32) -> bool {
    return age > 0.0 && age < QUENCHED;
}

// A slanting step passes between two cells, and must not jump a stream or a firebreak that runs through them.
fn is_bridged(cell: vec2i, way: vec2i) -> bool {
    let half = vec2f(way) * 0.5;
    let aside = 0.1 * vec2f(vec2i(-way.y, way.x));
    let sides = vec2f(age_at(cell - vec2i(round(half + aside))), age_at(cell - vec2i(round(half - aside))));
    return i32(is_alight(sides.x)) + i32(is_alight(sides.y)) >= abs(way.x * way.y);
}

// The seconds for which the cell will have burnt by the end of this `span`, if it catches. Fire crosses it at `share` of its speed.
fn caught(cell: vec2i, span: f32, share: f32) -> f32 {
    let push = fire.wind + fire.slope_push * gradient_at(cell);
    let strength = length(push);
    let stretch = min(1.0 + 0.13 * strength, 2.2);
    let eccentricity = sqrt(1.0 - 1.0 / (stretch * stretch));
    let head = fire.speed * max(share, LEAST) * (1.0 + strength);
    var age = 0.0;
    for (var index = 0; index < 16 && share > LEAST; index++) {
        let way = WAYS[index];
        let metres = vec2f(way) * grid.cell;
        let travel = (length(metres) - eccentricity * dot(metres, push) / max(strength, 1e-9)) / (head * (1.0 - eccentricity));
        let older = age_at(cell - way);
        // A neighbour that burnt long ago does not light what has dried since.
        let is_front = is_alight(older) && older < 1.5 * travel + 3.0 * span && on_map(cell - way) && is_bridged(cell, way);
        age = max(age, select(0.0, older + span - travel, is_front));
    }
    return min(age, 2.0 * span);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let span = clock.spell * fire.time_lapse + fire.lead;
    var state = textureLoad(blaze, cell, 0).xy;
    let is_near = is_alight(age_at(cell + EAST)) || is_alight(age_at(cell - EAST)) || is_alight(age_at(cell + SOUTH)) || is_alight(age_at(cell - SOUTH));
    let may_catch = state.y < CHARRED && is_near;
    let dousing = dousing_at(cell);
    var age = 0.0;
    if may_catch {
        age = caught(cell, span, flammability(cell) * (1.0 - dousing));
    }
    if is_alight(state.x) {
        state.x = select(min(state.x + span, QUENCHED), QUENCHED, dousing >= 1.0 || state.y < CHARRED);
    }
    // Whole steps of the scar, since a spell's healing is less than its rounding.
    let healed = floor(fire.healing * clock.spell * 65536.0 + dither(clock.step)) / 65536.0;
    textureStore(blaze_next, cell, vec4f(select(vec2f(state.x, max(state.y - healed, 0.0)), vec2f(age, 1.0), age > 0.0), 0.0, 0.0));
}
