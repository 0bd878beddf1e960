// Each cell's step: how long a change takes to travel up it, and how far the rock rises meanwhile.

#import carve/leaps
#import carve/rock

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !is_cell(cell) {
        return;
    }
    let here = given_at(cell);
    let way = flow_at(cell);
    if all(way.step == vec2i(0)) || (is_steady() && here.erodibility == 0.0) {
        let is_fixed = is_outlet(here) || here.erodibility == 0.0;
        store_stretch(cell, Stretch(packed(cell), 0.0, 0u, ticks(select(ground_at(cell), unworn(here), is_fixed))));
        return;
    }
    let rock = rock_at(cell, here, ground_at(cell), way.slope);
    // Where rivers and creep would leave a slope past the talus angle, sliding keeps up with uplift.
    let sliding = select(0.0, here.uplift / rock.talus, here.erodibility > 0.0);
    // A soft maximum of the two, since a hard one leaves such slopes as flat facets.
    let speeds = vec2f(rock.river_speed + rock.creep_speed, sliding);
    let speed = mix(length(speeds), speeds.x + speeds.y, 0.5);
    let years = max(way.run / max(speed, 1e-20), INSTANT);
    store_stretch(cell, Stretch(packed(wrapped(cell + way.step)), years, rise_ticks(here.uplift * years), ticks(here.start)));
}
