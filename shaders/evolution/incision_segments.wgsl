// Starts the implicit solution of the stream power law (Braun and Willett 2013). With F = K·A^m·Δt / Δx, a river's
// surface is lowered by F / (1 + F) of the sum of its drop and its receiver's lowering.

#import evolution/rock
#import evolution/segments

@group(0) @binding(auto) var receivers: texture_2d<f32>;
@group(0) @binding(auto) var filled: texture_2d<i32>;
@group(0) @binding(auto) var areas: texture_2d<f32>;
@group(0) @binding(auto) var steepest_slopes: texture_2d<f32>;
// x: the metres that landslides take. y: the fraction of the usual deposition that stays on the slope. z: the hardness
// of the exposed bed.
@group(0) @binding(auto) var hillslopes: texture_storage_2d<rgba32float, write>;

// Landslides set in at this fraction of the talus slope, and take this many metres a year at that slope itself. A sharp
// threshold would leave flat facets.
const ONSET = 0.7;
const RATE_AT_TALUS = 4e-4;
// The fraction of a steeper slope's excess height that slides in one step. All of it would overshoot.
const SLIDING_FRACTION = 0.7;
// A slope at the talus angle is lowered by at most this many metres a year, and a cliff by more in proportion.
const MAX_RATE = 0.01;

// The metres that landslides take from a slope in this step.
fn landslide_depth(slope: f32, talus: f32) -> f32 {
    let steepness = slope / talus;
    let drop = talus * min(grid.cell.x, grid.cell.y);
    let onset = saturate((steepness - ONSET) / (1.0 - ONSET));
    let gradual = onset * onset * min(RATE_AT_TALUS * evolution.years, 0.1 * drop);
    return min(gradual + SLIDING_FRACTION * max(steepness - 1.0, 0.0) * drop, MAX_RATE * evolution.years * steepness);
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
    let levels = vec2i(textureLoad(filled, cell, 0).x, textureLoad(filled, receiver, 0).x);
    // Rivers end at the sea's surface.
    let surfaces = max(levels, vec2i(to_fixed(evolution.sea_level)));
    let drop = height_over(surfaces.x, surfaces.y);
    var run = max(length(vec2f(offset) * grid.cell), 1e-9);
    let rock = rock_at(cell, vec2f(offset) * grid.cell / run);
    if !IS_PLAIN {
        // The run is projected on the true gradient, or slopes would face along the grid.
        let slope = textureLoad(steepest_slopes, cell, 0).x;
        run = clamp(height_over(levels.x, levels.y) / max(slope, 1e-12), 1e-3 * run, run);
        let slid = f32(direction < OUTLET) * rock.exposure * landslide_depth(slope, rock.talus);
        let kept = saturate(1.0 - slope * slope / (rock.talus * rock.talus));
        textureStore(hillslopes, cell, vec4f(slid, kept, rock.bed, 0.0));
    }
    let area = textureLoad(areas, cell, 0).x;
    let power = rock.erodibility * select(0.0, pow(max(area, 1e-30), evolution.area_exponent), area > 0.0);
    let courant = power * evolution.years / run;
    let weight = select(0.0, courant / (1.0 + courant), drop > 0.0);
    store_segment(cell, Segment(pack_cell(receiver), bitcast<u32>(weight * drop), bitcast<u32>(weight)));
}
