// Follows the water down from a cell, and samples each cell on the way. It takes the receivers of evolving land, and
// otherwise the steepest descent of the water's surface.

#import fields/ground
#import fields/water

struct RiverSource {
    cell: vec2i,
}

@group(0) @binding(auto) var<uniform> source: RiverSource;
// One texel unless the land evolves. `Receiver` in `src/fields/common.rs`.
@group(0) @binding(auto) var receivers: texture_2d<f32>;
// At each cell: its centre in metres east and south, the height, and the depth. A negative depth marks the end.
@group(0) @binding(auto) var<storage, read_write> samples: array<vec4f>;

// A river gets past a pit, or across a pond, if there is lower ground within this many cells.
const MAX_REACH = 12;

fn surface_at(cell: vec2i) -> f32 {
    let here = water_at(cell);
    return here.ground + here.depth;
}

// The cell of steepest descent in the nearest ring that has a lower one, or else the cell itself.
fn descended(cell: vec2i) -> vec2i {
    var best = cell;
    var steepest = 0.0;
    for (var reach = 1; reach <= MAX_REACH && steepest == 0.0; reach++) {
        for (var index = 0; index < 8 * reach; index++) {
            // The ring's four sides, each turned a quarter from the last.
            let side = index / (2 * reach);
            let first = vec2i(reach, index % (2 * reach) - reach) * (1 - 2 * (side / 2));
            let offset = select(first, vec2i(-first.y, first.x), side % 2 == 1);
            let slope = (surface_at(cell) - surface_at(cell + offset)) / length(vec2f(offset) * grid.cell);
            if on_map(cell + offset) && slope > steepest {
                steepest = slope;
                best = cell + offset;
            }
        }
    }
    return best;
}

fn downstream_of(cell: vec2i) -> vec2i {
    if textureDimensions(receivers).x == 1u {
        return descended(cell);
    }
    let direction = textureLoad(receivers, cell, 0).x;
    let angle = radians(45.0 * direction);
    return cell + i32(direction < 8.0) * vec2i(round(vec2f(cos(angle), sin(angle))));
}

@compute @workgroup_size(1)
fn main() {
    var cell = nearest_on_map(source.cell);
    var count = 0u;
    for (var is_flowing = true; is_flowing && count + 1u < arrayLength(&samples); count++) {
        samples[count] = vec4f((vec2f(cell) + 0.5) * grid.cell, height_at(cell), max(water_at(cell).depth, 0.0));
        let next = downstream_of(cell);
        is_flowing = on_map(next) && any(next != cell);
        cell = next;
    }
    samples[count] = vec4f(-1.0);
}
