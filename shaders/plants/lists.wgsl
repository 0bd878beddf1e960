// The way from one year's list to the next. Each plant and each stray seed is a candidate, and may leave itself and a seedling.

#import plants/plant
#import plants/year

const BLOCK = 256u;
const SURVIVES = 1u;
const SEEDS = 2u;

// Those two bits, and then from bit 8 and from bit 20, how many of each come before it in its block.
@group(0) @binding(auto) var<storage, read_write> fates: array<u32>;
// The survivors and the seedlings of each block, and later of all before it. The last has the share of seedlings that fit.
@group(0) @binding(auto) var<storage, read_write> sums: array<vec2u>;
@group(0) @binding(auto) var<storage> plants: array<Plant>;
@group(0) @binding(auto) var<storage> strays: array<Plant>;

fn candidates() -> u32 {
    return year.count + year.strays;
}

fn candidate(index: u32) -> Plant {
    if index < year.count {
        return plants[index];
    }
    return strays[index - year.count];
}

// A stray seed grows where it lies, and a plant's own fall mostly near it.
fn seedling_of(parent: Plant, index: u32) -> Plant {
    let kind = species[species_of(parent)];
    let turn = 6.2831853 * luck(parent, 1u);
    let flight = select(0.0, parent.radius - 0.5 * kind.scatter * log(1.0 - luck(parent, 2u)), index < year.count);
    return Plant(parent.position + flight * vec2f(cos(turn), sin(turn)), seedling_radius(kind), 0.0, 0.0, species_of(parent));
}

// How many of the first `seedlings` are kept, when there is room for `share` 256ths of all.
fn kept(seedlings: u32, share: u32) -> u32 {
    return (seedlings * share) >> 8u;
}
