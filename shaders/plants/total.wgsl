// Sums the blocks, and shares the room that is left among the seedlings.

#import plants/lists

@group(0) @binding(auto) var<storage, read_write> history: array<u32>;

@compute @workgroup_size(1)
fn main() {
    var sum = vec2u(0u);
    for (var block = 0u; block * BLOCK < candidates(); block++) {
        let own = sums[block];
        sums[block] = sum;
        sum += own;
    }
    let share = min(((year.room - sum.x) << 8u) / max(sum.y, 1u), 256u);
    sums[arrayLength(&sums) - 1u] = vec2u(share);
    census = sum.x + kept(sum.y, share);
    for (var index = 0u; index < MOST_SPECIES; index++) {
        history[year.row * MOST_SPECIES + index] = 0u;
    }
}
