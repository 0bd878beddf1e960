// Runs one round of Brownian motion for each walker. One that sticks claims its cell, and one that strays is
// relaunched.

#import dla/progress
#import noise/hash

struct Walker {
    cell: vec3i,
    is_walking: u32,
    // The times that it has touched the cluster.
    contacts: u32,
    // The state of its random number generator.
    random: u32,
}

@group(0) @binding(auto) var cluster: texture_2d<f32>;
@group(0) @binding(auto) var<storage, read> pyramid: array<u32>;
@group(0) @binding(auto) var<storage, read_write> walkers: array<Walker>;
// Evenly spread unit vectors, from the CPU: GPUs round sines differently, and one different move changes the cluster.
@group(0) @binding(auto) var<storage, read> directions: array<vec4f>;

// Whether a walker far from the cluster crosses the empty space in one move. Off gives the same model, more slowly.
override JUMPS: bool = true;

// Walkers launch this many cells beyond the furthest branch, and are killed at `KILL_FACTOR` times that radius.
const LAUNCH_MARGIN = 4.0;
const KILL_FACTOR = 4.0;
const LAUNCH_TRIES = 12;

// The state and the odd increment of this walker's linear congruential generator.
var<private> random: u32;
var<private> stream: u32;

// Returns the walker's next random number, from 0 to 1.
fn next_random() -> f32 {
    random = random * 747796405u + stream;
    return unit_float(hash(random));
}

// Returns the integer square root. Adding a half keeps a perfect square from rounding either way.
fn integer_sqrt(squared: f32) -> f32 {
    return floor(sqrt(squared + 0.5));
}

fn squared_from_centre(cell: vec3i) -> f32 {
    let offset = vec3f(cell - lattice.centre);
    return dot(offset, offset);
}

fn is_filled(cell: vec3i) -> bool {
    let is_in = is_inside(cell);
    return textureLoad(cluster, texel_of(select(0u, linear_index(cell), is_in)), 0).x > 0.0 && is_in;
}

// Returns whether the cell's block in the occupancy pyramid, 2^level cells wide, and all the blocks around it are
// empty. If so, the cluster is more than 2^level cells away. At level 0, it returns whether no cell of the cluster
// shares a face with this one.
fn is_clear(cell: vec3i, level: u32) -> bool {
    let block = block_of(cell, level);
    let is_in = all(vec3u(block) < vec3u(shape_of(level)));
    let bits = bits_of(select(vec3i(), block, is_in), level);
    return ((pyramid[bits.x] >> bits.y) & IS_NEAR) == 0u || !is_in;
}

// Returns whether a walker has passed through the floor. The floor of a 2D lattice is its south edge.
fn is_under_floor(cell: vec3i) -> bool {
    return lattice.boundary == FLOORED && select(cell.y >= lattice.size.y, cell.z < 0, IS_3D);
}

// Reflects a cell back inside the lattice, if that has walls.
fn reflect_at_walls(cell: vec3i) -> vec3i {
    let low = max(cell, -1 - cell);
    return select(
        cell,
        clamp(min(low, 2 * lattice.size - 1 - low), vec3i(), lattice.size - 1),
        lattice.boundary == WALLED,
    );
}

// Returns a launch point between walls: the one furthest from the cluster among several random cells.
fn launch_cell() -> vec3i {
    // The best cell so far (xyz), and the highest level of the pyramid at which it is clear (w).
    var best = vec4i(lattice.centre, -1);
    for (var tried = 0; tried < LAUNCH_TRIES; tried++) {
        let cell =
            min(vec3i(vec3f(next_random(), next_random(), next_random()) * vec3f(lattice.size)), lattice.size - 1);
        // Only a cell that beats the best so far matters, so the search starts one level above the best.
        for (var level = best.w + 1; level <= i32(lattice.top_level) && is_clear(cell, u32(level)); level++) {
            best = vec4i(cell, level);
        }
    }
    return best.xyz;
}

// Returns a jump of `radius` cells. Brownian motion exits a circle or a sphere at a uniformly random point, which is
// biased here so that the mean jump equals the drift over that time, `drift` × `radius`².
fn jump(radius: f32, drift: vec3f) -> vec3i {
    let direction = directions[u32(next_random() * f32(arrayLength(&directions)))].xyz;
    // Normalising keeps (d - 1) / d of the bias in d dimensions, which this factor makes up for.
    let biased = direction + drift * radius * select(2.0, 1.5, IS_3D);
    return vec3i(round(radius * select(biased / max(length(biased), 1e-6), direction, all(drift == vec3f()))));
}

// Returns one step to a neighbour across a face, which follows the drift along an axis with a probability equal to the
// drift's size there, and is otherwise random.
fn step() -> vec3i {
    let pull = abs(lattice.drift);
    let drawn = next_random();
    let drifting = pull.x + pull.y + pull.z;
    let face = i32(select(4.0, 6.0, IS_3D) * next_random());
    let axis = select(face >> 1u, i32(drawn >= pull.x) + i32(drawn >= pull.x + pull.y), drawn < drifting);
    let offset = select(vec3i(2 * (face & 1) - 1), vec3i(sign(lattice.drift)), drawn < drifting);
    return select(vec3i(), offset, vec3i(0, 1, 2) == vec3i(axis));
}

// Returns whether drift has carried a walker out of the lattice. Otherwise walkers would pile up against a wall.
fn is_blown_away(cell: vec3i) -> bool {
    let ahead = select(-1 - cell, cell - lattice.size, lattice.drift > vec3f());
    return any((ahead >= vec3i()) & (lattice.drift != vec3f()));
}

// Returns whether this walker runs in this round. More walkers would fill in the branches, as none would be screened by
// those just ahead of it. The few tips of one 2D cluster allow √count / 3 walkers, a 2D lattice with walls √count, and
// a 3D one 2·√count, where count is the cluster's cells.
fn is_active(walker: u32) -> bool {
    // `halves` is twice the √count that this walker must wait for. It is doubled and squared so that the comparison
    // stays in integers.
    let halves = walker * select(select(6u, 2u, lattice.boundary == WALLED), 1u, IS_3D);
    return halves * halves < 4u * progress.count && progress.count < lattice.max_cells;
}

@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !is_active(id.x) {
        return;
    }
    var walker = walkers[id.x];
    random = walker.random;
    stream = hash(hash(lattice.seed) + id.x) | 1u;
    // The radius of the cluster, in cells.
    let reach = integer_sqrt(f32(atomicLoad(&progress.radius_squared))) + 1.0;
    let is_walled = lattice.boundary == WALLED;
    // A lost walker must be launched again.
    var cell = walker.cell;
    var is_lost = walker.is_walking == 0u || is_filled(cell);
    if is_lost && is_walled {
        cell = launch_cell();
        is_lost = is_filled(cell);
    }
    var level = 0u;
    var sticks = false;
    // Each iteration tests one level of the pyramid. The walker goes up a level if that is clear, and otherwise down.
    // It jumps if it has two cells of room or more, and otherwise takes a single step once it is at level 0. The count
    // of iterations only bounds the work of one round.
    for (
        var iterations = select(1024, 192, JUMPS);
        iterations > 0 && !sticks && !(is_lost && is_walled);
        iterations--
    ) {
        let is_level_clear = is_clear(cell, level);
        let beyond = integer_sqrt(squared_from_centre(cell)) - reach - 1.0;
        let radius = select(0.0, max(f32(u32(is_level_clear) << level), beyond), JUMPS);
        var next = cell;
        if is_lost || radius >= 2.0 {
            // Around a single seed, a new walker is launched from a circle or a sphere.
            next = select(cell, lattice.centre, is_lost)
                + jump(select(radius, reach + LAUNCH_MARGIN, is_lost), lattice.drift * f32(!is_lost));
        } else if level == 0u {
            let touches = !is_level_clear && is_inside(cell);
            walker.contacts += u32(touches);
            sticks = touches & (walker.contacts >= lattice.min_contacts) & (next_random() < lattice.sticking);
            next += step();
        }
        level = select(max(level, 1u) - 1u, min(level + 1u, lattice.top_level), is_level_clear && JUMPS);
        let has_strayed =
            integer_sqrt(squared_from_centre(next)) > KILL_FACTOR * (reach + LAUNCH_MARGIN) || is_under_floor(next);
        is_lost = select(has_strayed, is_blown_away(next), is_walled);
        next = reflect_at_walls(next);
        cell = select(next, cell, sticks || is_filled(next));
    }
    if sticks {
        claims[atomicAdd(&progress.claim_count, 1u)] = vec2u(linear_index(cell), id.x);
    }
    walkers[id.x] = Walker(cell, u32(!sticks && !is_lost), select(walker.contacts, 0u, sticks), random);
}
