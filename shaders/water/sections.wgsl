// Logs the water that the coming step moves through each section and culvert, in a ring buffer that the CPU reads
// before it wraps around. It computes the very fluxes that the step will, so a hydrograph agrees with the mass balance.

#import water/continuity

const THREADS = 64u;
// What a term counts: the flux through a cell's east face or its south face, or a culvert's change of a cell's depth.
const EAST_FLUX = 0u;
const SOUTH_FLUX = 1u;
const TRANSFER = 2u;

struct SectionTerm {
    cell: vec2i,
    kind: u32,
    // A transfer's slot in `imposed`.
    slot: u32,
    weight: f32,
}

// The range in `section_terms` of each section. One workgroup takes each.
@group(0) @binding(auto) var<storage> sections: array<vec2u>;
@group(0) @binding(auto) var<storage> section_terms: array<SectionTerm>;
@group(0) @binding(auto) var<storage> imposed: array<f32>;
// A row for each step, of metres over one cell.
@group(0) @binding(auto) var<storage, read_write> section_log: array<f32>;

var<workgroup> sums: array<f32, THREADS>;

fn amount_of(term: SectionTerm) -> f32 {
    let here = with_fluxes(water_column(term.cell), water_column(term.cell - EAST));
    let east = with_fluxes(water_column(term.cell + EAST), here);
    let flux = select(here.southward.y, east.from_west.y, term.kind == EAST_FLUX);
    return term.weight * select(flux, imposed[term.slot], term.kind == TRANSFER);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let terms = sections[group.x];
    var sum = 0.0;
    for (var index = terms.x + thread; index < terms.y; index += THREADS) {
        sum += amount_of(section_terms[index]);
    }
    sums[thread] = sum;
    workgroupBarrier();
    if thread == 0u {
        for (var other = 1u; other < THREADS; other++) {
            sum += sums[other];
        }
        let count = arrayLength(&sections);
        section_log[clock.step % (arrayLength(&section_log) / count) * count + group.x] = sum;
    }
}
