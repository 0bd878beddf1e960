// The analytical solution of the stream power law along each river (Tzathas et al. 2024). A knickpoint is a wave of
// erosion that travels upstream. The one that reaches a cell after `erosion_law.years` started at some point
// downstream. The cell's height is the lowest starting height on the way there, plus the uplift.

#import carve/rock
#import carve/segments

@group(0) @binding(auto) var maturity: texture_storage_2d<r32float, write>;

// Extends a path downstream, by the segments of one table, for as long as the years allow. A segment is a stretch of
// river: `end` is the cell after it, and `years` is a knickpoint's travel time along it.
fn extend_path(table: texture_2d<u32>, start: Segment) -> Segment {
    var path = start;
    for (var count = 0u; count < max_segments(); count++) {
        let next_step = segment_at(table, path.end);
        if next_step.end == path.end || path.years + next_step.years > erosion_law.years {
            break;
        }
        path = join_segments(path, next_step);
    }
    return path;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !is_cell(cell) {
        return;
    }
    let here = forcing_at(cell);
    let current = ground_at(cell);
    // Outlets and ground that cannot erode need no solution.
    if max_hillslope_change(here) == 0.0 {
        store_ground(cell, select(uneroded_height(here), current, is_outlet(here)));
        return;
    }
    // Start from an empty path, and extend it by long, then medium, then single-cell segments.
    let path = extend_path(
        short_segments,
        extend_path(
            medium_segments,
            extend_path(long_segments, Segment(pack_cell(cell), MIN_STEP_YEARS, 0u, MAX_FIXED_RISE)),
        ),
    );
    // The cell is mature, or in steady state, if the knickpoint came all the way from the outlet. Otherwise it started
    // part of the way along the step `last`.
    let last = segment_at(short_segments, path.end);
    let is_mature = last.end == path.end;
    let years_left = select(erosion_law.years - path.years, 0.0, is_mature);
    let reached = mix(
        fixed_to_height(last.height),
        fixed_to_height(segment_at(short_segments, last.end).height),
        years_left / max(last.years, MIN_STEP_YEARS),
    );
    let lowest = min(reached, fixed_to_height(min(path.height, last.height)));
    // A basin deeper than its river's outlet holds a lake, and nothing erodes below that level.
    let outlet_height = fixed_to_height(segment_at(short_segments, path_to_outlet(last.end).end).height);
    // A path's `rise` is the uplift during its travel time, and its `height` is its lowest starting height. Both are in
    // fixed point.
    let uplift = f32(path.rise) / FIXED_PER_METRE + forcing_at(unpack_cell(path.end)).uplift * years_left;
    var solution = min(select(max(lowest, outlet_height), outlet_height, is_mature) + uplift, uneroded_height(here));

    // The solution ignores young cliffs, and would raise again those that have slid. So immature ground may rise only
    // to the talus slope.
    let downstream = flow_at(cell);
    let rock = rock_at(cell, here, current, downstream.slope);
    let talus_height = current + max(rock.talus - downstream.slope, 0.0) * downstream.run;
    solution = select(min(solution, talus_height), solution, is_mature);
    // A large river's solution hardly depends on the random routing, and its gentle slope would be lost under any trace
    // of the earlier ground. So the blend rises to 0.8 as the drainage area nears 300 cells.
    let blend = max(iteration.blend, 0.8 * smoothstep(0.0, 300.0, area_at(cell) / (level.cell.x * level.cell.y)));
    // The solution ignores diffusion. Where that dominates, `carve/hillslope` decides the height.
    let blended = current + (solution - current) * blend * advective_fraction(rock, level.cell.x);
    // A river may incise no faster than its banks can follow, or it would cut a slot. Nor may it rise faster, or the
    // land would ratchet upward with each change of course.
    let max_change = rock.talus * level.cell.x;
    let followed = select(
        blended,
        max(clamp(blended, current - max_change, current + max_change), lowest_undercut_height(here)),
        erosion_law.talus < VERTICAL_SLOPE,
    );
    // Even the faintest trough under base level would capture a plain's rivers.
    store_ground(cell, max(followed, min(outlet_height, uneroded_height(here))));
    textureStore(maturity, cell, vec4f(f32(is_mature)));
}
