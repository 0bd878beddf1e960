// A round of Brownian moves for each walker. One that sticks claims its cell, and one that strays is replaced.

#import dla/progress
#import noise/hash

struct Walker {
    cell: vec3i,
    is_walking: u32,
    touches: u32,
    random: u32,
}

@group(0) @binding(auto) var cluster: texture_2d<f32>;
@group(0) @binding(auto) var<storage, read> pyramid: array<u32>;
@group(0) @binding(auto) var<storage, read_write> walkers: array<Walker>;
// Evenly spread. GPUs round sines differently, and one different move gives another cluster.
@group(0) @binding(auto) var<storage, read> directions: array<vec4f>;

override JUMPS: bool = true;

// Walkers start this many cells past the furthest branch, and have strayed at this many times that far.
const LAUNCH_MARGIN = 4.0;
const STRAY_FACTOR = 4.0;
const LAUNCH_TRIES = 12;

var<private> random: u32;
var<private> stream: u32;

fn share() -> f32 {
    random = random * 747796405u + stream;
    return unit_float(hash(random));
}

// The half keeps a square number from being rounded either way.
fn whole_root(squared: f32) -> f32 {
    return floor(sqrt(squared + 0.5));
}

fn squared_from_centre(cell: vec3i) -> f32 {
    let offset = vec3f(cell - lattice.centre);
    return dot(offset, offset);
}

fn is_filled(cell: vec3i) -> bool {
    let is_in = is_inside(cell);
    return textureLoad(cluster, texel_of(select(0u, number_of(cell), is_in)), 0).x > 0.0 && is_in;
}

// Whether the cluster is more than 2^level cells away along some axis, or at level 0 does not touch the cell.
fn is_clear(cell: vec3i, level: u32) -> bool {
    let block = block_of(cell, level);
    let is_in = all(vec3u(block) < vec3u(shape_of(level)));
    let bits = bits_of(select(vec3i(), block, is_in), level);
    return ((pyramid[bits.x] >> bits.y) & IS_NEAR) == 0u || !is_in;
}

// The floor of a flat lattice is its south edge.
fn is_under_floor(cell: vec3i) -> bool {
    return lattice.space == FLOORED && select(cell.y >= lattice.size.y, cell.z < 0, IS_SOLID);
}

fn mirrored(cell: vec3i) -> vec3i {
    let low = max(cell, -1 - cell);
    return select(cell, clamp(min(low, 2 * lattice.size - 1 - low), vec3i(), lattice.size - 1), lattice.space == WALLED);
}

// Between walls a walker starts from the emptiest of some places.
fn open_place() -> vec3i {
    var best = vec4i(lattice.centre, -1);
    for (var tried = 0; tried < LAUNCH_TRIES; tried++) {
        let cell = min(vec3i(vec3f(share(), share(), share()) * vec3f(lattice.size)), lattice.size - 1);
        // Only a place that beats the best so far is of interest.
        while best.w < i32(lattice.top_level) && is_clear(cell, u32(best.w + 1)) {
            best = vec4i(cell, best.w + 1);
        }
    }
    return best.xyz;
}

// Brownian motion leaves a circle or a sphere at any point alike. Drift leans that by as much as it moves the mean.
fn jump(radius: f32, drift: vec3f) -> vec3i {
    let direction = directions[u32(share() * f32(arrayLength(&directions)))].xyz;
    let way = direction + drift * radius * select(2.0, 1.5, IS_SOLID);
    return vec3i(round(radius * select(way / max(length(way), 1e-6), direction, all(drift == vec3f()))));
}

fn step() -> vec3i {
    let pull = abs(lattice.drift);
    let drawn = share();
    let drifting = pull.x + pull.y + pull.z;
    let face = i32(select(4.0, 6.0, IS_SOLID) * share());
    let axis = select(face >> 1u, i32(drawn >= pull.x) + i32(drawn >= pull.x + pull.y), drawn < drifting);
    let way = select(vec3i(2 * (face & 1) - 1), vec3i(sign(lattice.drift)), drawn < drifting);
    return select(vec3i(), way, vec3i(0, 1, 2) == vec3i(axis));
}

// Without this, drift would pile the walkers against a wall.
fn is_blown_away(cell: vec3i) -> bool {
    let ahead = select(-1 - cell, cell - lattice.size, lattice.drift > vec3f());
    return any((ahead >= vec3i()) & (lattice.drift != vec3f()));
}

// More walkers than these would fill in the branches, as none would feel the shelter of those just before it.
// The few tips of one flat cluster allow a third of the root of its count, and a solid one twice that root.
fn is_wanted(walker: u32) -> bool {
    let halves = walker * select(select(6u, 2u, lattice.space == WALLED), 1u, IS_SOLID);
    return halves * halves < 4u * progress.count && progress.count < lattice.limit;
}

@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !is_wanted(id.x) {
        return;
    }
    var walker = walkers[id.x];
    random = walker.random;
    stream = hash(hash(lattice.seed) + id.x) | 1u;
    let reach = whole_root(f32(atomicLoad(&progress.reach))) + 1.0;
    let is_walled = lattice.space == WALLED;
    var cell = walker.cell;
    var is_lost = walker.is_walking == 0u || is_filled(cell);
    if is_lost && is_walled {
        cell = open_place();
        is_lost = is_filled(cell);
    }
    var level = 0u;
    var sticks = false;
    // Each turn looks at one level of the pyramid. It moves and goes up if that is clear, and otherwise goes down.
    for (var turns = select(1024, 192, JUMPS); turns > 0 && !sticks && !(is_lost && is_walled); turns--) {
        let has_room = is_clear(cell, level);
        let beyond = whole_root(squared_from_centre(cell)) - reach - 1.0;
        let radius = select(0.0, max(f32(u32(has_room) << level), beyond), JUMPS);
        var next = cell;
        if is_lost || radius >= 2.0 {
            // Around a single seed, a new walker starts from a circle or a sphere.
            next = select(cell, lattice.centre, is_lost) + jump(select(radius, reach + LAUNCH_MARGIN, is_lost), lattice.drift * f32(!is_lost));
        } else if level == 0u {
            let touches = !has_room && is_inside(cell);
            walker.touches += u32(touches);
            sticks = touches & (walker.touches >= lattice.touches) & (share() < lattice.sticking);
            next += step();
        }
        level = select(max(level, 1u) - 1u, min(level + 1u, lattice.top_level), has_room && JUMPS);
        let has_strayed = whole_root(squared_from_centre(next)) > STRAY_FACTOR * (reach + LAUNCH_MARGIN) || is_under_floor(next);
        is_lost = select(has_strayed, is_blown_away(next), is_walled);
        next = mirrored(next);
        cell = select(next, cell, sticks || is_filled(next));
    }
    if sticks {
        claims[atomicAdd(&progress.claim_count, 1u)] = vec2u(number_of(cell), id.x);
    }
    walkers[id.x] = Walker(cell, u32(!sticks && !is_lost), select(walker.touches, 0u, sticks), random);
}
