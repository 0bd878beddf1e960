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

fn any_direction() -> vec3f {
    let turn = 6.2831853 * share();
    let up = select(0.0, 2.0 * share() - 1.0, IS_SOLID);
    return vec3f(sqrt(1.0 - up * up) * vec2f(cos(turn), sin(turn)), up);
}

fn is_filled(cell: vec3i) -> bool {
    let is_in = is_inside(cell);
    return textureLoad(cluster, texel_of(select(0u, number_of(cell), is_in)), 0).x > 0.0 && is_in;
}

fn touches_cluster(cell: vec3i) -> bool {
    var touches = is_filled(cell + vec3i(1, 0, 0)) | is_filled(cell - vec3i(1, 0, 0))
        | is_filled(cell + vec3i(0, 1, 0)) | is_filled(cell - vec3i(0, 1, 0));
    if IS_SOLID {
        touches |= is_filled(cell + vec3i(0, 0, 1)) | is_filled(cell - vec3i(0, 0, 1));
    }
    return touches;
}

// Whether the cluster is more than 2^level cells away along some axis.
fn is_clear(cell: vec3i, level: u32) -> bool {
    let block = block_of(cell, level);
    let is_in = all(vec3u(block) < vec3u(lattice.levels[level].xyz));
    let bits = bits_of(select(vec3i(), block, is_in), level);
    return ((pyramid[bits.x] >> bits.y) & IS_NEAR) == 0u || !is_in;
}

// The highest level up to `highest` that is clear, or 0.
fn clear_level(cell: vec3i, highest: u32) -> u32 {
    var level = min(highest, lattice.top_level);
    while level > 0u && !is_clear(cell, level) {
        level--;
    }
    return level;
}

// The floor of a flat lattice is its south edge.
fn mirrored(cell: vec3i) -> vec3i {
    let low = max(cell, -1 - cell);
    let high = min(low, 2 * lattice.size - 1 - low);
    if lattice.space == WALLED {
        return clamp(high, vec3i(), lattice.size - 1);
    }
    let floored = select(vec3i(cell.x, min(cell.y, 2 * lattice.size.y - 1 - cell.y), 0), vec3i(cell.xy, low.z), IS_SOLID);
    return select(cell, floored, lattice.space == FLOORED);
}

// Around a single seed, from a circle or a sphere. Between walls, from the emptiest of some places.
fn launch(radius: f32) -> vec3i {
    if lattice.space != WALLED {
        return mirrored(lattice.centre + vec3i(round(radius * any_direction())));
    }
    var best = vec4i(-1);
    for (var tried = 0; tried < LAUNCH_TRIES; tried++) {
        let cell = min(vec3i(vec3f(share(), share(), share()) * vec3f(lattice.size)), lattice.size - 1);
        let level = i32(clear_level(cell, lattice.top_level));
        best = select(best, vec4i(cell, level), level > best.w);
    }
    return best.xyz;
}

// Brownian motion leaves a circle or a sphere at any point alike. Drift leans that by as much as it moves the mean.
fn jump(radius: f32) -> vec3i {
    let way = any_direction() + lattice.drift * radius * select(2.0, 1.5, IS_SOLID);
    return vec3i(round(radius * way / max(length(way), 1e-6)));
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

@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u) {
    // Many more walkers than this would crowd the branches into a blob.
    if id.x * id.x >= progress.count || progress.count >= lattice.limit {
        return;
    }
    var walker = walkers[id.x];
    random = walker.random;
    stream = hash(hash(lattice.seed) + id.x) | 1u;
    let reach = sqrt(f32(atomicLoad(&progress.reach)));
    var cell = walker.cell;
    if walker.is_walking == 0u || is_filled(cell) {
        cell = launch(reach + LAUNCH_MARGIN);
    }
    var is_walking = !is_filled(cell);
    var level = lattice.top_level;
    var sticks = false;
    for (var moves = select(1024, 96, JUMPS); moves > 0 && is_walking; moves--) {
        let away = length(vec3f(cell - lattice.centre));
        var radius = 0.0;
        if JUMPS {
            level = clear_level(cell, level + 1u);
            radius = max(f32(1u << level), away - reach - 2.0);
        }
        var next = cell;
        if radius >= 2.0 {
            next += jump(radius);
        } else {
            if is_inside(cell) && touches_cluster(cell) {
                walker.touches++;
                sticks = walker.touches >= lattice.touches && share() < lattice.sticking;
            }
            next += step();
        }
        let has_strayed = select(away > STRAY_FACTOR * (reach + LAUNCH_MARGIN), is_blown_away(next), lattice.space == WALLED);
        is_walking = !sticks && !has_strayed;
        next = mirrored(next);
        cell = select(next, cell, sticks || is_filled(next));
    }
    if sticks {
        claims[atomicAdd(&progress.claim_count, 1u)] = vec2u(number_of(cell), id.x);
    }
    walkers[id.x] = Walker(cell, u32(is_walking), select(walker.touches, 0u, sticks), random);
}
