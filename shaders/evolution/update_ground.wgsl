// Applies a step's uplift, erosion and deposition to the ground.

#import evolution/model
#import fields/column
#import fields/mass_balance

// In metres.
@group(0) @binding(auto) var uplifts: texture_2d<f32>;
// x: the metres eroded.
@group(0) @binding(auto) var exchanges: texture_2d<f32>;
@group(0) @binding(auto) var deposits: texture_2d<f32>;
// As `evolution/incision_segments` writes it.
@group(0) @binding(auto) var hillslopes: texture_2d<f32>;
// `RockColumn` in `src/fields/common.rs`.
@group(0) @binding(auto) var rock_column: texture_2d<f32>;
@group(0) @binding(auto) var rock_column_next: texture_storage_2d<rgba32float, write>;

// The cells down a column that one thread updates. It counts their uplift in the mass balance together.
const STRIP = 4;
// The erosion rate is averaged over about this many steps, as each one's depends on its routing.
const RATE_STEPS = 8.0;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let start = vec2i(id.xy) * vec2i(1, STRIP);
    var added = 0.0;
    for (var cell = start; cell.y < start.y + STRIP && on_map(cell); cell.y++) {
        let here = ground_at(cell);
        let uplift = textureLoad(uplifts, cell, 0).x;
        let eroded = textureLoad(exchanges, cell, 0).x - textureLoad(deposits, cell, 0).x;
        added += uplift;
        var hillslope = vec3f(0.0, 1.0, 0.0);
        if !IS_PLAIN {
            hillslope = textureLoad(hillslopes, cell, 0).xyz;
        }
        store_raised(cell, here, uplift - eroded, max(here.soil - eroded, REGOLITH * saturate(2.0 * hillslope.y)));
        let column = textureLoad(rock_column, cell, 0);
        let rate = mix(column.z, eroded / evolution.years, 1.0 / min(RATE_STEPS, f32(evolution.number)));
        textureStore(rock_column_next, cell, vec4f(column.x + uplift, column.y + eroded, rate, hillslope.z));
    }
    record_flux(select(GROUND_REMOVED, GROUND_ADDED, added > 0.0), abs(added), start, evolution.number);
}
