// The law's answer along each river. A change needs all the years to come up from some place
// downstream. A cell stands at the lowest that the ground started on the way there, plus the uplift.

#import carve/leaps
#import carve/rock

@group(0) @binding(auto) var maturity: texture_storage_2d<r32float, write>;

// Goes on downstream for as long as the years allow.
fn travel(table: texture_2d<u32>, start: Stretch) -> Stretch {
    var journey = start;
    loop {
        let onward = stretch_at(table, journey.end);
        if onward.end == journey.end || journey.years + onward.years > law.years {
            break;
        }
        journey = join(journey, onward);
    }
    return journey;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !is_cell(cell) {
        return;
    }
    let here = given_at(cell);
    let now = ground_at(cell);
    if slope_work(here) == 0.0 {
        store_ground(cell, select(unworn(here), now, is_outlet(here)));
        return;
    }
    let journey = travel(steps, travel(hops, travel(leaps, Stretch(packed(cell), INSTANT, 0u, MOST_RISE))));
    let last = stretch_at(steps, journey.end);
    let is_mature = last.end == journey.end;
    let years_left = select(law.years - journey.years, 0.0, is_mature);
    let reached = mix(metres(last.height), metres(stretch_at(steps, last.end).height), years_left / max(last.years, INSTANT));
    let lowest = min(reached, metres(min(journey.height, last.height)));
    // A basin that is deeper than its river's mouth holds a lake, and nothing cuts below that.
    let mouth = metres(stretch_at(steps, whole_river(last.end).end).height);
    let lift = f32(journey.rise) / TICKS_PER_METRE + given_at(unpacked(journey.end)).uplift * years_left;
    var answer = min(select(max(lowest, mouth), mouth, is_mature) + lift, unworn(here));

    // That answer has no young cliffs in mind, and would raise again those that have slid.
    let way = flow_at(cell);
    let rock = rock_at(cell, here, now, way.slope);
    let standing = now + max(rock.talus - way.slope, 0.0) * way.run;
    answer = select(min(answer, standing), answer, is_mature);
    // A large river's answer hardly depends on the draw, and its gentle fall would be lost under the least of the guess.
    let blend = max(round.blend, 0.8 * smoothstep(0.0, 300.0, area_at(cell) / (level.cell.x * level.cell.y)));
    // The answer knows nothing of creep. Where that rules, `settle` has the say.
    let blended = now + (answer - now) * blend * river_share(rock, level.cell.x);
    // A river may sink no faster than its banks can follow, or it would leave a slot. Nor may it rise
    // faster, or the land would ratchet upward with each change of course.
    let stride = rock.talus * level.cell.x;
    let followed = select(blended, max(clamp(blended, now - stride, now + stride), most_undercut(here)), law.talus < SHEER);
    // The faintest trough under base level would draw a plain's rivers along it.
    store_ground(cell, max(followed, min(mouth, unworn(here))));
    textureStore(maturity, cell, vec4f(f32(is_mature)));
}
