// The year that is being lived.

#import plants/plant

struct Year {
    // Of the widest cell in which plants look for each other.
    side: f32,
    seed: u32,
    // Its place in the history.
    row: u32,
    // The plants at its start, the seeds from afar, and the most plants at its end.
    count: u32,
    strays: u32,
    room: u32,
}

@group(0) @binding(auto) var<uniform> year: Year;
@group(0) @binding(auto) var<storage, read_write> census: u32;

// From 0 to 1, anew each year.
fn luck(plant: Plant, stream: u32) -> f32 {
    return unit_float(hash(identity_of(plant) ^ hash(year.seed + stream)));
}
