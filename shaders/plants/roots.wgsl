// Adds each plant's circle to the cells under it, in 4096ths of a cell.

#import fields/grid
#import plants/plant

// In cells.
const WIDEST = 10.0;

@group(0) @binding(auto) var<storage> plants: array<Plant>;
@group(0) @binding(auto) var<storage> census: u32;
@group(0) @binding(auto) var<storage, read_write> roots: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= census {
        return;
    }
    let radius = min(plants[id.x].radius / grid.cell, vec2f(WIDEST));
    // A tent, whose volume is the circle's area.
    let half = max(radius, vec2f(1.0));
    let peak = 4096.0 * 3.14159 * radius.x * radius.y / (half.x * half.y);
    let centre = plants[id.x].position / grid.cell - 0.5;
    let first = max(vec2i(ceil(centre - half)), vec2i(0));
    let last = min(vec2i(floor(centre + half)), grid.size - 1);
    for (var y = first.y; y <= last.y; y++) {
        for (var x = first.x; x <= last.x; x++) {
            let shares = 1.0 - abs(vec2f(vec2i(x, y)) - centre) / half;
            atomicAdd(&roots[y * grid.size.x + x], u32(peak * shares.x * shares.y + 0.5));
        }
    }
}
