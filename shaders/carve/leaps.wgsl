// Stretches of river, each summed into one texel, so that a cell reaches its mouth in a few reads.
// `steps` go one cell, `hops` go `radix` steps, and `leaps` go `radix` hops.

#import carve/level

struct Stretch {
    // The cell after its last. A mouth's stretch ends at the mouth.
    end: u32,
    // How long a change takes to travel up it.
    years: f32,
    // In ticks.
    rise: u32,
    // In ticks, the lowest that any of its cells started. A stretch that takes no time is of a surface
    // instead, and this is the least height at its head that covers them all and keeps its rise.
    height: u32,
}

@group(0) @binding(auto) var steps: texture_2d<u32>;
@group(0) @binding(auto) var hops: texture_2d<u32>;
@group(0) @binding(auto) var leaps: texture_2d<u32>;
@group(0) @binding(auto) var joined: texture_storage_2d<rgba32uint, write>;

// Sums stop here, far above any ground, so that they cannot overflow.
const MOST_RISE = 0x7fffffffu;
// The least years that a step of a river takes.
const INSTANT = 1e-20;

fn rise_ticks(rise: f32) -> u32 {
    return u32(min(rise, 2.0 * CEILING) * TICKS_PER_METRE + 0.5);
}

fn stretch_at(table: texture_2d<u32>, start: u32) -> Stretch {
    let texel = textureLoad(table, unpacked(start), 0);
    return Stretch(texel.x, bitcast<f32>(texel.y), texel.z, texel.w);
}

fn store_stretch(cell: vec2i, stretch: Stretch) {
    textureStore(joined, cell, vec4u(stretch.end, bitcast<u32>(stretch.years), stretch.rise, stretch.height));
}

fn join(upper: Stretch, lower: Stretch) -> Stretch {
    let covering = max(upper.height, min(lower.height + upper.rise, MOST_RISE));
    let height = select(min(upper.height, lower.height), covering, upper.years == 0.0);
    return Stretch(lower.end, upper.years + lower.years, min(upper.rise + lower.rise, MOST_RISE), height);
}

// All the way from a cell to its mouth, and the mouth too.
fn whole_river(start: u32) -> Stretch {
    var whole = stretch_at(leaps, start);
    var last = start;
    while whole.end != last {
        last = whole.end;
        whole = join(whole, stretch_at(leaps, last));
    }
    return whole;
}
