// Grids for finding neighbours. Each level's cells are a third as wide as the last's, and a plant is in the
// finest whose cells are as wide as it is. The cells of all levels share one table of linked lists.

#import plants/plant
#import plants/year

// Past the fourth level, cells are never narrower than this many metres.
const FINEST = 0.5;
const SHRINKING = array(vec4f(1.0, 3.0, 9.0, 27.0), vec4f(81.0, 243.0, 729.0, 2187.0));

@group(0) @binding(auto) var<storage> plants: array<Plant>;
// Places in `plants` count from 1 here, and 0 ends a list.
@group(0) @binding(auto) var<storage, read_write> heads: array<atomic<u32>>;
@group(0) @binding(auto) var<storage, read_write> links: array<u32>;

fn cell_side(level: u32) -> f32 {
    return year.side / select(SHRINKING[0], SHRINKING[1], level > 3u)[level % 4u];
}

fn level_of(radius: f32) -> u32 {
    let coarse = vec3u(vec3f(2.0 * radius) <= year.side / SHRINKING[0].yzw);
    let fine = vec4u(vec4f(max(2.0 * radius, FINEST)) <= year.side / SHRINKING[1]);
    return dot(coarse, vec3u(1u)) + dot(fine, vec4u(1u));
}

fn cell_of(metres: vec2f, level: u32) -> vec2i {
    return vec2i(floor(metres / cell_side(level)));
}

// A tile of 16 by 16 cells lies in one stretch of the table, which the cache rewards.
fn bucket_of(cell: vec2i, level: u32) -> u32 {
    let within = vec2u(cell & vec2i(15));
    return (hash_cell(cell >> vec2u(4u), level) + 16u * within.y + within.x) & (arrayLength(&heads) - 1u);
}
