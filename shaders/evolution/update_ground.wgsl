// Applies a step's uplift, erosion and deposition to the ground.

#import evolution/column
#import fields/mass_balance

@group(0) @binding(auto) var receivers: texture_2d<f32>;
@group(0) @binding(auto) var exchanges: texture_2d<f32>;
@group(0) @binding(auto) var deposits: texture_2d<f32>;
@group(0) @binding(auto) var hillslopes: texture_2d<f32>;
// `RockColumn` in `src/fields/common.rs`.
@group(0) @binding(auto) var rock_column: texture_2d<f32>;
@group(0) @binding(auto) var rock_column_next: texture_storage_2d<rgba32float, write>;

override HAS_DEPOSITION: bool = true;

// The cells down a column that one thread updates. It counts their fluxes in the mass balance together.
const STRIP = 8;
const RATE_STEPS = 8.0;

// The erosion of an outlet on the map's edge. It follows the land inside it down, or it would stand as a wall.
fn edge_erosion(cell: vec2i, height: f32) -> f32 {
    let margin = vec2i(evolution.wraps == vec2u(0u)) * vec2i(grid.size > vec2i(2));
    let inner = clamp(cell, margin, grid.size - 1 - margin);
    let eroded = textureLoad(exchanges, inner, 0).x * f32(any(inner != cell) & (forcing_at(cell).erodibility > 0.0));
    return clamp(height - height_at(inner), 0.0, eroded);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let start = vec2i(id.xy) * vec2i(1, STRIP);
    var added = 0.0;
    var removed = 0.0;
    for (var cell = start; cell.y < start.y + STRIP && on_map(cell); cell.y++) {
        let here = ground_at(cell);
        let height = here.base + here.change;
        let is_outlet = textureLoad(receivers, cell, 0).x == f32(OUTLET);
        let uplift = select(uplift_at(cell, height), 0.0, is_outlet);
        var eroded = textureLoad(exchanges, cell, 0).x;
        if is_outlet {
            eroded = edge_erosion(cell, height);
        }
        var net = eroded;
        if HAS_DEPOSITION {
            net -= textureLoad(deposits, cell, 0).x;
        }
        // Cells with no data are outside the mass balance.
        let counts = f32(!is_wall(water_at(cell)));
        added += max(uplift, 0.0);
        removed += max(-uplift, 0.0) + counts * select(0.0, eroded, is_outlet | !HAS_DEPOSITION);

        var regolith = REGOLITH;
        if !IS_PLAIN {
            regolith *= saturate(2.0 * textureLoad(hillslopes, cell, 0).y);
        }
        store_raised(cell, here, uplift - net, max(here.soil - net, regolith));
        let column = textureLoad(rock_column, cell, 0);
        // The rate is a running average, as one step's depends on that step's routing.
        let rate = mix(column.z, net / evolution.years, max(1.0 / RATE_STEPS, 1.0 / f32(evolution.number)));
        textureStore(rock_column_next, cell, vec4f(column.x + uplift, column.y + net, rate, column.w));
    }
    record_flux(GROUND_ADDED, added, start, evolution.number);
    record_flux(GROUND_REMOVED, removed, start, evolution.number);
}
