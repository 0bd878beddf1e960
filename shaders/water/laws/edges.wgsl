// The flow through each edge that has an inflow, normal depth, a rating curve or a sea. One workgroup takes each edge.

#import fields/series
#import noise/hash
#import water/laws/shared

// The laws, in the order of `Law` in `src/water/edges.rs`.
const INFLOW = 0u;
const NORMAL_DEPTH = 1u;
const RATING = 2u;
const SEA = 3u;
const THREADS = 64u;

struct EdgeLaw {
    // The step out of the map.
    outward: vec2i,
    // The edge's lowest cell.
    thalweg: vec2i,
    // The range of its cells in `edge_cells`.
    cells: vec2u,
    // The range in `points` of its hydrograph, or of its rating curve.
    series: vec2u,
    // For an inflow, the range in `points` of the depth at the thalweg that passes each discharge as critical flow.
    critical_depths: vec2u,
    law: u32,
    // The slope of the bed in the direction of the flow.
    slope: f32,
}

struct EdgeCell {
    cell: vec2i,
    // The fraction of its face that the boundary covers.
    coverage: f32,
    // The height over the thalweg that water must reach to spread to this cell along the edge, in metres.
    sill: f32,
    // The slot of its face's velocity. The next is that of its ghost cell's depth.
    slot: u32,
}

// What all the cells of an edge share in one step.
struct EdgeState {
    // Into the map, in m³/s.
    discharge: f32,
    // The depth of an inflow at the thalweg, or the level of a sea, in metres.
    stage: f32,
    // A sea's level, less its mean over the time that a wave takes to cross the map.
    departure: f32,
    // The fraction of an inflow that has run for long enough for the bed's slope to bring it to critical speed.
    established: f32,
    // The sum of the cells' conveyances.
    conveyance: f32,
}

@group(0) @binding(auto) var<storage> edge_laws: array<EdgeLaw>;
@group(0) @binding(auto) var<storage> edge_cells: array<EdgeCell>;

var<workgroup> shared_state: EdgeState;
var<workgroup> conveyances: array<f32, THREADS>;

fn state_of(edge: EdgeLaw) -> EdgeState {
    let now = seconds_of(clock);
    let thalweg = water_at(edge.thalweg);
    var state = EdgeState();
    if edge.law == INFLOW {
        state.discharge = series_mean(edge.series, now - clock.dt, now);
        state.stage = max(series_value(edge.critical_depths, state.discharge), thalweg.depth);
        let acceleration_time = sqrt(state.stage / GRAVITY) / max(edge.slope, 1e-3);
        let earlier = series_value(edge.series, now - acceleration_time);
        state.established = saturate(earlier / max(state.discharge, 1e-30));
    } else if edge.law == RATING {
        state.discharge = -series_value(edge.series, thalweg.ground + thalweg.depth);
    } else if edge.law == SEA {
        state.stage = series_value(edge.series, now - 0.5 * clock.dt);
        let wave_speed = sqrt(GRAVITY * max(state.stage - thalweg.ground, 0.01));
        let crossing_time = dot(map_extent(), vec2f(abs(edge.outward))) / wave_speed;
        state.departure = state.stage - series_mean(edge.series, now - crossing_time, now);
    }
    return state;
}

// A cell's share of a discharge, in proportion, by Manning's equation. An inflow takes only the cells that its own
// stage reaches from the thalweg, and an outflow takes those that are wet.
fn conveyance_of(edge: EdgeLaw, state: EdgeState, here: EdgeCell) -> f32 {
    let depth = select(water_at(here.cell).depth, state.stage - here.sill, state.discharge > 0.0);
    let conveyance = here.coverage * pow(max(depth, WET), 5.0 / 3.0) / manning_at(here.cell, edge.outward);
    return select(0.0, conveyance, depth > WET);
}

// The outward velocity (x) and the ghost cell's depth (y) that bring in exactly `discharge` m²/s. The water enters at
// the depth that is there, or if that is less at its critical depth, or at its normal depth on a steep bed.
fn inflow_at(edge: EdgeLaw, state: EdgeState, cell: vec2i, discharge: f32) -> vec2f {
    let critical = pow(discharge * discharge / GRAVITY + 1e-30, 1.0 / 3.0);
    let normal = pow(discharge * manning_at(cell, edge.outward) / sqrt(max(edge.slope, 1e-12)) + 1e-30, 0.6);
    // A sudden surge has not had the time to reach the normal velocity.
    let unimpeded = mix(critical, min(critical, normal), state.established);
    let shallowest = max(unimpeded, 1.01 * discharge / courant_speed(edge.outward));
    let depth = max(max(water_at(cell).depth, shallowest), WET);
    // The step truncates a flux to a multiple of the depth's ULP, so one is added with a dither.
    let quantum = ulp(vec4f(depth)).x * dither(hash_cell(cell, 0u) + clock.step);
    let rounding = select(0.0, quantum * spacing(edge.outward) / max(clock.dt, 1e-9), clock.dt > 0.0);
    return select(vec2f(0.0), vec2f(-(discharge + rounding) / depth, depth), discharge > 0.0);
}

// The outward velocity (x) and the ghost cell's depth (y) beside a sea, by the radiation condition of Flather (1976).
// The sea's own velocity is whichever holds the edge nearest its level, between rest and that of a long wave of the
// height by which it has just risen. A tide then fills a bay, a short wave enters at its full height, and echoes leave.
fn sea_at(edge: EdgeLaw, state: EdgeState, cell: vec2i) -> vec2f {
    let here = water_at(cell);
    let inner = water_at(cell - edge.outward);
    let sea_depth = max(state.stage - here.ground, 0.0);
    // A sea that runs onto dry land stands at 4/9 of its depth there, as in Ritter's dam break.
    let depth = max(here.depth, 4.0 / 9.0 * sea_depth);
    let wave_speeds = sqrt(GRAVITY * vec2f(depth, sea_depth));
    let gain = 2.0 * GRAVITY / max(wave_speeds.x + wave_speeds.y, 1e-3);

    // Where the surface is smooth, it is extrapolated along the outgoing wave to the face and the middle of the step.
    let rise = reassociation_barrier(here.ground - inner.ground) + reassociation_barrier(here.depth - inner.depth);
    let is_smooth = 10.0 * abs(rise) < min(min(here.depth, inner.depth), sea_depth);
    let courant = min(wave_speeds.x * clock.dt / spacing(edge.outward), 1.0);
    let radiated = gain * (sea_depth - depth - select(0.0, 0.5 * (1.0 - courant) * rise, is_smooth));

    let wave = clamp(gain * state.departure, -wave_speeds.y, wave_speeds.y);
    let holding = radiated - outward_velocity(cell - edge.outward, edge.outward);
    let inward = radiated + clamp(holding, min(wave, 0.0), max(wave, 0.0));
    return vec2f(clamp(-inward, -wave_speeds.y, free_outflow_speed(cell, edge.outward)), depth);
}

fn impose_edge_cell(edge: EdgeLaw, state: EdgeState, here: EdgeCell) {
    var flow = vec2f(0.0);
    let depth = water_at(here.cell).depth;
    if edge.law == SEA {
        flow = sea_at(edge, state, here.cell) * vec2f(here.coverage, 1.0);
    } else if edge.law == NORMAL_DEPTH {
        flow.x = select(0.0, here.coverage * normal_velocity(here.cell, edge.outward, edge.slope), depth > WET);
    } else {
        let share = conveyance_of(edge, state, here) / max(state.conveyance, 1e-30);
        let discharge = state.discharge * share / spacing(edge.outward.yx);
        let drawn = min(-discharge / max(depth, WET), free_outflow_speed(here.cell, edge.outward));
        flow = select(vec2f(drawn, 0.0), inflow_at(edge, state, here.cell, max(discharge, 0.0)), discharge > 0.0);
    }
    impose_outward(here.slot, edge.outward, flow.x);
    imposed[here.slot + 1u] = flow.y;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let edge = edge_laws[group.x];
    if thread == 0u {
        shared_state = state_of(edge);
    }
    workgroupBarrier();
    var state = shared_state;
    var conveyance = 0.0;
    for (var index = edge.cells.x + thread; index < edge.cells.y && state.discharge != 0.0; index += THREADS) {
        conveyance += conveyance_of(edge, state, edge_cells[index]);
    }
    conveyances[thread] = conveyance;
    workgroupBarrier();
    for (var other = 1u; other < THREADS && thread == 0u; other++) {
        conveyances[0] += conveyances[other];
    }
    workgroupBarrier();
    state.conveyance = conveyances[0];
    for (var index = edge.cells.x + thread; index < edge.cells.y; index += THREADS) {
        impose_edge_cell(edge, state, edge_cells[index]);
    }
}
