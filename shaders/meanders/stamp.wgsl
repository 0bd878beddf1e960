// Cuts the channel and its outer bank, builds point bars where it has been, and silts up the oxbow lakes.

#import meanders/model
#import noise/value

// A straight piece of a centreline.
struct Reach {
    // In metres east and south of the map's corner.
    start: vec2f,
    end: vec2f,
    // The level of the banks at each end, in metres.
    levels: vec2f,
}

@group(0) @binding(auto) var<storage> reaches: array<Reach>;
// The index of each tile's first reach, and then their count.
@group(0) @binding(auto) var<storage> tile_starts: array<u32>;
@group(0) @binding(auto) var floodplain_next: texture_storage_2d<rgba32float, write>;
@group(0) @binding(auto) var sand: texture_storage_2d<r32float, read_write>;
// The rise of the ground and of its soil.
@group(0) @binding(auto) var scratch: texture_storage_2d<rg32float, write>;

const TILE_CELLS = 16;
// The slope of a cut bank.
const BANK_SLOPE = 0.6;
// A point bar rises to the floodplain by this many widths from the centreline.
const BAR_WIDTHS = 1.0;
// The height of the scroll bars, in depths of the channel.
const SCROLL_HEIGHT = 0.3;
// Plants and silt cover a bar's sand in the time that this many scroll bars take.
const SAND_SCROLLS = 1.0;

// The distance in metres to the nearest reach (x), and the level there (y).
fn nearest_reach(cell: vec2i) -> vec2f {
    let point = (vec2f(cell) + 0.5) * grid.cell;
    let tile = cell.y / TILE_CELLS * ((grid.size.x + TILE_CELLS - 1) / TILE_CELLS) + cell.x / TILE_CELLS;
    var nearest = vec2f(INFLUENCE * meander.width, 0.0);
    for (var index = tile_starts[tile]; index < tile_starts[tile + 1]; index++) {
        let reach = reaches[index];
        let along = reach.end - reach.start;
        let fraction = saturate(dot(point - reach.start, along) / max(dot(along, along), 1e-12));
        let level = mix(reach.levels.x, reach.levels.y, fraction);
        let found = vec2f(distance(point, reach.start + fraction * along), level);
        nearest = select(nearest, found, found.x < nearest.x);
    }
    return nearest;
}

// The height of a bar over the banks' level. It depends on when the channel left, so scrolls trace its former courses.
fn scroll_height(cell: vec2i, age: f32) -> f32 {
    let phase = meander.scroll_phase - meander.scroll_rate * age;
    let along = dot(vec2f(cell) * grid.cell, vec2f(0.8, 0.6)) / (7.0 * meander.width);
    return SCROLL_HEIGHT * meander.depth * (0.6 + value_noise(vec2f(phase, along), meander.seed).x);
}

// The lowest level of some cells of the oxbow lake that a cell is in, all of which the river left in one step. Over a
// few steps this levels the lake, whose banks still have the river's slope.
fn oxbow_level(cell: vec2i, here: Floodplain) -> f32 {
    var level = here.level;
    let is_lake = here.age > 0.0 && here.rest > 0.0 && height_at(cell) < here.level - 0.3 * meander.depth;
    for (var index = 0; index < select(0, 24, is_lake); index++) {
        let angle = 2.3999632 * f32(index) + 6.2831853 * fract(7.0 * meander.scroll_phase);
        let reach = 0.6 * sqrt(f32(index + 1)) * meander.width;
        let other = nearest_on_map(cell + vec2i(round(reach * vec2f(cos(angle), sin(angle)) / grid.cell)));
        let there = floodplain_at(other);
        let is_same = there.rest == here.rest && height_at(other) < there.level - 0.3 * meander.depth;
        level = select(level, min(level, there.level), is_same);
    }
    return level;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let before = floodplain_at(cell);
    let nearest = nearest_reach(cell);
    let away = nearest.x / meander.width;
    var here = before;
    here.age += f32(before.age > 0.0) * meander.years;
    here.nearness = 1.0 - away / INFLUENCE;
    if away <= 0.5 {
        here.age = 1.0;
    } else if before.age == 1.0 {
        // The bank passed the cell within this step.
        here.age = 1.001 + meander.years * saturate((away - 0.5) / max(away - widths_away(before), 1e-3));
    }
    let is_near = away < BAR_WIDTHS;
    here.level = select(oxbow_level(cell, before), nearest.y, is_near);
    here.rest = select(before.rest + meander.years, 0.0, is_near);

    let height = height_at(cell);
    let bar = here.level + scroll_height(cell, here.age - 1.0);
    let channel = nearest.y - meander.depth * (1.0 - smoothstep(0.25, 0.62, away));
    var wanted = height;
    if away <= 0.5 {
        wanted = channel;
    } else if here.age > 0.0 && is_near {
        // This also plugs the ends of a loop that has been cut off.
        wanted = mix(channel, bar, smoothstep(0.5, 0.9 * BAR_WIDTHS, away));
    } else if here.age > 0.0 {
        wanted += meander.silting * max(here.level - 0.2 * meander.depth - height, 0.0);
    }
    if away < INFLUENCE && here.age == 0.0 {
        wanted = min(wanted, channel + BANK_SLOPE * max(away - 0.5, 0.0) * meander.width);
    }
    let rise = (wanted - height) * (1.0 - ground_at(cell).hardness);
    textureStore(scratch, cell, vec4f(rise));
    textureStore(floodplain_next, cell, vec4f(here.age, here.nearness, here.level, here.rest));
    if here.age > 0.0 {
        let buried = exp(-meander.scroll_rate * meander.years / SAND_SCROLLS);
        let is_new = meander.scroll_rate * (here.age - 1.0) < SAND_SCROLLS;
        let thickness = select(buried * textureLoad(sand, cell).x, 0.2 * meander.depth, is_new && is_near);
        textureStore(sand, cell, vec4f(thickness));
    }
}
