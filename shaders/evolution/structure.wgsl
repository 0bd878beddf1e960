// Computes what does not change as the land evolves: the uplift by faults, the rock's noise, and the shape of its beds.

#import evolution/model
#import noise/perlin

struct Bedding {
    // The beds' rise for each metre east and south.
    gradient: vec2f,
    // The folds' phase in radians, for each metre east and south.
    wavenumber: vec2f,
    fold_height: f32,
    fault_count: u32,
}

// A straight part of a fault's trace. Places are in metres east and south of the north-west corner.
struct FaultSegment {
    start: vec2f,
    end: vec2f,
    // The length of the trace before this segment, and the length of all of it.
    before: f32,
    whole: f32,
    // The rate at which the left side rises against the right, in metres a year.
    slip: f32,
    // The distance from the trace at which that has faded.
    width: f32,
    // 1 in a fault's last segment.
    is_last: u32,
}

@group(0) @binding(auto) var<uniform> bedding: Bedding;
@group(0) @binding(auto) var<storage> faults: array<FaultSegment>;
@group(0) @binding(auto) var structure_out: texture_storage_2d<rgba32float, write>;

// The footwall takes this share of the slip as uplift, and the hanging wall the rest as subsidence.
const FOOTWALL_SHARE = 0.7;

// The uplift by all faults, in metres a year. Each acts through the nearest point of its trace.
fn fault_uplift(place: vec2f) -> f32 {
    var total = 0.0;
    var nearest = 1e30;
    var uplift = 0.0;
    for (var index = 0u; index < bedding.fault_count; index++) {
        let fault = faults[index];
        let span = distance(fault.start, fault.end);
        let along = (fault.end - fault.start) / span;
        let travelled = clamp(dot(place - fault.start, along), 0.0, span);
        let away = place - fault.start - travelled * along;
        if length(away) < nearest {
            nearest = length(away);
            // The slip dies out toward both tips.
            let from_middle = 2.0 * (fault.before + travelled) / fault.whole - 1.0;
            let taper = saturate(1.0 - from_middle * from_middle * from_middle * from_middle);
            let is_left = along.y * away.x > along.x * away.y;
            let fade = 1.0 - smoothstep(0.0, fault.width, nearest);
            uplift = fault.slip * taper * fade * (FOOTWALL_SHARE - f32(!is_left));
        }
        if fault.is_last == 1u {
            total += uplift;
            nearest = 1e30;
        }
    }
    return total;
}

const OCTAVES = 5u;
const PERSISTENCE = 0.85;

// Octaves of noise, of which the first has features of `size` metres.
fn octaves(place: vec2f, size: f32, seed: u32) -> f32 {
    var point = place / size;
    var sum = 0.0;
    var weight = 0.9;
    for (var octave = 0u; octave < OCTAVES; octave++) {
        sum += weight * perlin(point, seed + octave).x;
        point = NEXT_OCTAVE * point;
        weight *= PERSISTENCE;
    }
    return sum;
}

// `octaves`, blended with its own copy from across each periodic edge, so that it has no seam.
fn rock_noise(place: vec2f, size: f32, seed: u32) -> f32 {
    let extent = map_extent();
    let blend = vec2f(evolution.wraps) * smoothstep(0.8 * extent, extent, place);
    let north = mix(octaves(place, size, seed), octaves(place - vec2f(extent.x, 0.0), size, seed), blend.x);
    let south = mix(octaves(place - vec2f(0.0, extent.y), size, seed), octaves(place - extent, size, seed), blend.x);
    return mix(north, south, blend.y);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !on_map(cell) {
        return;
    }
    let place = centre_of(cell);
    let size = 24.0 * grid.cell.x;
    let hardness = rock_noise(place, size, evolution.seed + 10u);
    let steepness = rock_noise(place, 0.7 * size, evolution.seed + 20u);
    let from_middle = place - 0.5 * map_extent();
    let beds = dot(bedding.gradient, from_middle)
        + 0.5 * bedding.fold_height * cos(dot(bedding.wavenumber, from_middle));
    textureStore(structure_out, cell, vec4f(fault_uplift(place), hardness, steepness, beds));
}
