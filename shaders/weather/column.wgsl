// A spell of weather at each cell: rain or snow falls, snow melts, and the soil soaks, dries and seeps.
// The stores live through the whole time-lapse. The rivers get only the runoff of the water's own seconds, and the rest is booked as skipped.

#import fields/ground
#import fields/ledger
#import fields/stores
#import fields/water
#import weather/season

override HAS_SNOW: bool;
override HAS_SOIL: bool;
override HAS_RIVERS: bool;

// Cells to a thread, which books them together.
const STRIP = 8;

@group(0) @binding(auto) var forcing: texture_2d<f32>;

var<private> grain: f32;
var<private> rounding: f32;

// In whole grains, and right on average.
fn whole(metres: f32) -> f32 {
    rounding = fract(rounding + 0.381966);
    return floor(metres / grain + 0.999 * rounding) * grain;
}

// Returns the water that was added, that dried or turned to ice, and that was skipped.
fn live(cell: vec2i) -> vec3f {
    var flow = water_at(cell);
    let is_land = f32(!is_wall(flow));
    let gradient = gradient_at(cell);
    let metres = (vec2f(cell) + 0.5) * grid.cell;
    let span = clock.spell * season.time_lapse;
    let wet_span = mix(clock.spell, span, season.wet_share);
    let rate = is_land * (texel_or_only(forcing, cell + 1).z * season.rainfall.steady + cloud_rain(season.rainfall, metres, gradient));
    grain = max(DROP, spacing(vec4f(flow.depth + rate * clock.spell)).x);
    rounding = dither(hash_cell(cell, season.seed) + clock.step);

    let warmth = temperature_at(flow.ground * is_land);
    let sun = sunshine(gradient) * (1.0 - 0.7 * overcast_at(metres, season.rainfall.width).x);
    let flooded = smoothstep(0.05, 0.3, flow.depth);
    let fallen = whole(rate * wet_span);
    var rain = fallen;
    var thawed = 0.0;
    var gone = 0.0;
    var exposed = 1.0 - flooded;
    if HAS_SNOW {
        let frozen = min(whole(fallen * (1.0 - smoothstep(-1.0, 2.0, warmth)) * (1.0 - flooded)), fallen);
        let snow = textureLoad(snowpack, cell, 0).x + frozen;
        // A day whose mean is under zero may still have a warm afternoon.
        let swing = 0.5 + season.daily * (1.0 - hour_weight());
        let degrees = select(max(warmth, 0.0), (warmth + swing) * (warmth + swing) / (4.0 * swing), abs(warmth) < swing);
        let melting = season.warm_melt * degrees + season.sun_melt * sun * smoothstep(-5.0, 1.0, warmth) + season.water_melt * min(max(flow.depth - 0.03, 0.0), 1.0);
        thawed = min(whole(melting * span), snow);
        gone = max(snow - thawed - DEEPEST_STORE, 0.0);
        rain -= frozen;
        exposed *= 1.0 - smoothstep(0.0, 0.03, snow);
        textureStore(snowpack_next, cell, vec4f(snow - thawed - gone));
    }
    if HAS_SOIL {
        let before = textureLoad(soil_water, cell, 0).xy;
        let room = floor(max(season.capacity - before.x, 0.0) / grain) * grain * is_land;
        let thirst = season.soaking / season.capacity;
        let from_rain = min(min(whole(room * spent(thirst * wet_span)), room), rain);
        let from_thaw = min(min(whole(room * spent(thirst * span)), room - from_rain), thawed);
        let unslaked = max(whole(room * spent(thirst * clock.spell)) - whole((from_rain * clock.spell / max(wet_span, 1e-20))), 0.0);
        let from_pond = min(min(unslaked, room - from_rain - from_thaw), floor(flow.depth / grain) * grain);
        var soil = before.x + from_rain + from_thaw + from_pond;

        let dried = min(whole(soil * spent(season.drying * exposed * saturate(0.1 + warmth / 20.0) * (0.4 + 2.0 * sun) * span / season.capacity)), soil);
        let full = min(soil / season.capacity, 1.0);
        let seeped = min(whole(soil * spent(season.seepage * (1.0 - flooded) * full * full * full * span / season.capacity)), soil - dried);
        soil -= dried + seeped;
        rain -= from_rain;
        thawed += seeped - from_thaw;
        gone += dried;
        flow.depth -= from_pond;
        textureStore(soil_water_next, cell, vec4f(soil, mix(before.y, full, span / (season.memory + span)), 0.0, 0.0));
    }

    var delivered = 0.0;
    if HAS_RIVERS {
        delivered = min(whole(rain * (clock.spell / max(wet_span, 1e-20)) + thawed / season.time_lapse), rain + thawed);
        delivered = select(delivered, rain + thawed, season.time_lapse == 1.0);
        flow.depth += delivered;
    }
    store_water(cell, flow);
    return vec3f(fallen, gone, rain + thawed - delivered);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let start = vec2i(id.xy) * vec2i(1, STRIP) - 1;
    var booked = vec3f(0.0);
    for (var cell = start; cell.y < min(start.y + STRIP, grid.size.y + 1) && cell.x <= grid.size.x; cell.y++) {
        if on_map(cell) {
            booked += live(cell);
        } else {
            keep_ring(cell);
        }
    }
    book(WATER_ADDED, booked.x, start + 1, clock.step);
    book(WATER_REMOVED, booked.y + booked.z, start + 1, clock.step);
    book(WATER_SKIPPED, booked.z, start + 1, clock.step);
}
