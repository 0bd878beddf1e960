// Starts the implicit solution of the stream power law (Braun and Willett 2013). With F = K·A^m·Δt / Δx, a river's
// surface is lowered by F / (1 + F) of the sum of its drop and its receiver's lowering.

#import evolution/rock
#import evolution/segments

@group(0) @binding(auto) var receivers: texture_2d<f32>;
@group(0) @binding(auto) var filled: texture_2d<i32>;
@group(0) @binding(auto) var areas: texture_2d<f32>;
@group(0) @binding(auto) var steepest_slopes: texture_2d<f32>;
// x: the metres that landslides take. y: the fraction of the usual deposition that stays on the slope.
@group(0) @binding(auto) var hillslopes: texture_storage_2d<rg32float, write>;

const ONSET = 0.7;

// The level of the water or the ground, in fixed point. Nothing is lower than the sea.
fn surface_at(cell: vec2i) -> i32 {
    return max(textureLoad(filled, cell, 0).x, to_fixed(evolution.sea_level));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let direction = min(u32(textureLoad(receivers, cell, 0).x), PIT);
    let offset = offset_toward(direction);
    let receiver = neighbour(cell, offset);
    let drop = height_over(surface_at(cell), surface_at(receiver));
    let rock = rock_at(cell);
    var run = max(length(vec2f(offset) * grid.cell), 1e-9);
    if !IS_PLAIN {
        // The run is projected on the true gradient, or slopes would face along the grid.
        let slope = textureLoad(steepest_slopes, cell, 0).x;
        let fall = height_over(textureLoad(filled, cell, 0).x, textureLoad(filled, receiver, 0).x);
        run = clamp(fall / max(slope, 1e-12), 1e-3 * run, run);
        let steepness = slope / rock.talus;
        // Landslides set in gradually, as a sharp threshold would leave flat facets.
        let onset = max(steepness - ONSET, 0.0);
        let excess = max(steepness - 1.0, 0.0) + 0.3 * min(onset, 0.3) * min(onset, 0.3);
        let cliff_retreat = evolution.years * 1e-2;
        let slid = min(0.7 * excess * rock.talus * min(grid.cell.x, grid.cell.y), cliff_retreat * steepness);
        let kept = saturate(1.0 - steepness * steepness);
        textureStore(hillslopes, cell, vec4f(rock.exposure * slid, kept, 0.0, 0.0));
    }
    let area = textureLoad(areas, cell, 0).x;
    let power = rock.erodibility * select(0.0, pow(max(area, 1e-30), evolution.area_exponent), area > 0.0);
    let courant = power * evolution.years / run;
    let weight = select(0.0, courant / (1.0 + courant), drop > 0.0);
    store_segment(cell, Segment(pack_cell(receiver), bitcast<u32>(weight * drop), bitcast<u32>(weight)));
}
