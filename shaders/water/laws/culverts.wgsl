// Moves water through culverts. The discharge is the lesser of that under inlet control (Boyd 1987) and that under
// outlet control (Normann et al. 2001). Every amount is a multiple of one quantum, so what leaves one end enters the
// other.

#import noise/hash
#import water/laws/shared

struct CulvertLaw {
    // The ranges in `culvert_cells` of its two ends. The first cell of each gives its level and its invert.
    ends: vec4u,
    // In metres.
    rise: f32,
    // In metres, or 0 for a pipe.
    span: f32,
    barrels: f32,
    // The loss at the entrance and the exit, in velocity heads.
    losses: f32,
    // 2·g·n²·length.
    friction: f32,
    // 1 if a flap gate stops flow from the second end to the first.
    has_flap: u32,
}

struct CulvertCell {
    cell: vec2i,
    // The fraction of its water that this culvert may take, which is under 1 if others share the cell.
    share: f32,
    // The slot of its change of depth.
    slot: u32,
}

@group(0) @binding(auto) var<storage> culverts: array<CulvertLaw>;
@group(0) @binding(auto) var<storage> culvert_cells: array<CulvertCell>;

// One barrel's discharge in m³/s where its entrance limits it, under this depth of headwater.
fn inlet_control(culvert: CulvertLaw, headwater: f32) -> f32 {
    let ratio = headwater / culvert.rise;
    let scale = sqrt(GRAVITY * culvert.rise) * culvert.rise;
    let pipe = culvert.rise * min(0.421 * pow(ratio, 1.63), 0.530 * pow(ratio, 0.63));
    let rectangle = culvert.span * min(0.544 * pow(ratio, 1.5), 0.702 * pow(ratio, 0.61));
    return scale * select(pipe, rectangle, culvert.span > 0.0);
}

// One barrel's discharge in m³/s where its losses limit it. `head` is the headwater's height over the higher invert,
// `drop` that over the outlet's invert, and `fall` that over the tailwater.
fn outlet_control(culvert: CulvertLaw, head: f32, drop: f32, fall: f32) -> f32 {
    let depth = min(head, culvert.rise);
    let angle = acos(clamp(1.0 - 2.0 * depth / culvert.rise, -1.0, 1.0));
    // The area (x) and the wetted perimeter (y).
    let pipe = culvert.rise * vec2f(0.25 * culvert.rise * (angle - 0.5 * sin(2.0 * angle)), angle);
    let roof = select(0.0, culvert.span, head >= culvert.rise);
    let rectangle = vec2f(culvert.span * depth, culvert.span + roof + 2.0 * depth);
    let section = max(select(pipe, rectangle, culvert.span > 0.0), vec2f(1e-12));
    // At a free outlet, the hydraulic grade line lies between the critical depth and the top of the flow.
    let loss = max(min(fall, drop - 0.75 * depth), 0.0);
    let losses = culvert.losses + culvert.friction * pow(section.x / section.y, -4.0 / 3.0);
    return section.x * sqrt(2.0 * GRAVITY * loss / losses);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&culverts) {
        return;
    }
    let culvert = culverts[id.x];
    let first = water_at(culvert_cells[culvert.ends.x].cell);
    let second = water_at(culvert_cells[culvert.ends.z].cell);
    let fall = reassociation_barrier(first.ground - second.ground) + reassociation_barrier(first.depth - second.depth);
    let is_forward = fall > 0.0;
    let ends = select(culvert.ends.zwxy, culvert.ends, is_forward);
    let headwater = select(second.depth, first.depth, is_forward);
    let drop = headwater + sign(fall) * reassociation_barrier(first.ground - second.ground);
    let head = min(headwater, drop);
    let by_inlet = inlet_control(culvert, max(headwater, WET));
    let each = min(by_inlet, outlet_control(culvert, max(head, WET), drop, abs(fall)));
    let discharge = select(0.0, culvert.barrels * each, head > WET && (is_forward || culvert.has_flap == 0u));

    var available = 0.0;
    var deepest = 0.0;
    var least_share = 1.0;
    for (var index = culvert.ends.x; index < culvert.ends.w; index++) {
        let here = culvert_cells[index];
        let depth = water_at(here.cell).depth;
        available += select(0.0, depth * here.share, index >= ends.x && index < ends.y);
        deepest = max(deepest, depth);
        least_share = min(least_share, here.share);
    }
    // One step never moves more than would bring the two ends to the same level.
    let counts = vec2f(ends.yw - ends.xz);
    let levelling = abs(fall) * least_share * counts.x * counts.y / (counts.x + counts.y);
    let wanted = min(min(discharge * clock.dt / (grid.cell.x * grid.cell.y), levelling), available);
    let quantum = ulp(vec4f(deepest + wanted)).x;

    var moved = 0.0;
    for (var index = ends.x; index < ends.y; index++) {
        let here = culvert_cells[index];
        let quanta = water_at(here.cell).depth * here.share / quantum;
        let dithered = floor(quanta * wanted / max(available, 1e-30) + 0.999 * dither(clock.step + index));
        let taken = min(dithered, floor(quanta));
        imposed[here.slot] = -taken * quantum;
        moved += taken;
    }
    let equal_part = floor(moved / counts.y);
    for (var index = ends.z; index < ends.w; index++) {
        let remainder = select(0.0, moved - equal_part * counts.y, index == ends.z);
        imposed[culvert_cells[index].slot] = (equal_part + remainder) * quantum;
    }
}
