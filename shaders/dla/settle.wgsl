// Ends a round. Of the walkers that claim one cell the lowest gets it, and the winners arrive in the order of their
// numbers, so the result does not depend on the order of threads. Only new cells are written: the texture that is
// a round behind gets the last round's too.

#import dla/join

const THREADS = 64u;
const LOST = 0xffffffffu;

var<workgroup> asked: array<vec2u, MAX_WALKERS>;
var<workgroup> winners: array<u32, MAX_WALKERS>;
var<workgroup> winner_count: atomic<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32) {
    let count = progress.count;
    let claim_count = atomicLoad(&progress.claim_count);
    for (var index = progress.shared_count + thread; index < count; index += THREADS) {
        write_order(index, arrivals[index]);
    }
    for (var mine = thread; mine < claim_count; mine += THREADS) {
        asked[mine] = claims[mine];
    }
    atomicStore(&winner_count, 0u);
    workgroupBarrier();

    for (var mine = thread; mine < claim_count; mine += THREADS) {
        var wins = true;
        for (var other = 0u; other < claim_count; other++) {
            wins = wins && !(asked[other].x == asked[mine].x && asked[other].y < asked[mine].y);
        }
        winners[mine] = select(LOST, asked[mine].y, wins);
        atomicAdd(&winner_count, u32(wins));
    }
    workgroupBarrier();

    for (var mine = thread; mine < claim_count; mine += THREADS) {
        var index = count;
        for (var other = 0u; other < claim_count; other++) {
            index += u32(winners[other] < winners[mine]);
        }
        if winners[mine] != LOST && index < lattice.limit {
            arrivals[index] = asked[mine].x;
            join(index, asked[mine].x);
        }
    }
    storageBarrier();

    if thread == 0u {
        progress.shared_count = count;
        progress.count = min(count + atomicLoad(&winner_count), lattice.limit);
        progress.idle_rounds = select(0u, progress.idle_rounds + 1u, claim_count == 0u);
        atomicStore(&progress.claim_count, 0u);
    }
}
