// Carries the eroded rock down the rivers, and deposits it on their beds and in standing water. What reaches an outlet
// leaves the map. Loads are in metres over one cell.

#import evolution/confluences
#import fields/mass_balance

// As `evolution/erode` writes it.
@group(0) @binding(auto) var exchanges: texture_2d<f32>;
// In metres.
@group(0) @binding(auto) var deposits: texture_storage_2d<r32float, write>;

// A load is summed at a confluence as a thickness over the whole drainage area, in counts of this many to a metre.
const COUNTS_PER_METRE = 65536.0;
// Eight donors' counts must fit in 28 bits. The rest of such a load stays where it is.
const MAX_COUNTS = 3.3e7;
// A step fills at most this fraction of deep water, or each river would build a causeway across it.
const MAX_FILL = 0.3;
// In standing water, a load falls to about a third over this many metres, where there is room for it.
const SETTLING_LENGTH = 150.0;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var cell = vec2i(id.xy);
    var link = link_at(nearest_on_map(cell));
    var exchange = textureLoad(exchanges, nearest_on_map(cell), 0);
    var is_walking = on_map(cell) && link.donors == 0u;
    var load = 0.0;
    var is_at_outlet = false;
    let settling_in_water = evolution.deltas * (1.0 - exp(-grid.cell.x / SETTLING_LENGTH));
    for (var walked = 0; is_walking && walked < MAX_RIVER_CELLS; walked++) {
        is_at_outlet = link.direction >= OUTLET;
        load += exchange.x;
        let room = min(exchange.z, 1.0 + MAX_FILL * exchange.z);
        let settled = select(load * exchange.y, 0.0, exchange.z > 0.5);
        var deposit = f32(!is_at_outlet) * min(settled + min(load * settling_in_water, room), load);
        let here = cell;
        cell = neighbour(cell, offset_toward(link.direction));
        link = link_at(cell);
        exchange = textureLoad(exchanges, cell, 0);
        let unit = min(exchange.w, f32(grid.size.x) * f32(grid.size.y)) / COUNTS_PER_METRE;
        deposit = max(deposit, f32(!is_at_outlet) * (load - MAX_COUNTS * unit));
        textureStore(deposits, here, vec4f(deposit));
        load -= deposit;
        is_walking = !is_at_outlet;
        if is_walking && link.donors > 1u {
            let arrival = arrive(cell, link.donors, u32(load / unit + unit_float(hash_cell(here, evolution.number))));
            load = f32(arrival.sum) * unit;
            is_walking = arrival.is_last;
        }
    }
    if is_at_outlet {
        record_flux(GROUND_REMOVED, load, cell, evolution.number);
    }
}
