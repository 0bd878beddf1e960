// What passes between neighbours and not along a river: cliffs slide, and creep evens the ground.

#import carve/facets
#import carve/rock

// A base edge does not rise, but it wears with the land inside it, or it would stand as a wall.
fn worn_edge(cell: vec2i, here: Given) -> f32 {
    let inner = inner_cell(cell);
    let inside = given_at(inner);
    let height = ground_at(inner);
    let is_worn = smoothstep(0.0, level.cell.x, unworn(inside) - height);
    let lowered = min(here.start, height + (here.start - inside.start) * (1.0 - is_worn));
    return select(lowered, here.start, is_outlet(inside) || here.erodibility == 0.0);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !is_cell(cell) {
        return;
    }
    let here = given_at(cell);
    let now = ground_at(cell);
    let faces = now - vec4f(ground_at(cell + vec2i(1, 0)), ground_at(cell + vec2i(0, 1)), ground_at(cell - vec2i(1, 0)), ground_at(cell - vec2i(0, 1)));
    let corners = now - vec4f(ground_at(cell + 1), ground_at(cell + vec2i(-1, 1)), ground_at(cell - 1), ground_at(cell + vec2i(1, -1)));
    let slope = steepest_slope(faces, corners);
    let rock = rock_at(cell, here, now, slope);

    // Creep acts for as long as rivers and slides leave a cell be. Each round undoes a share of it.
    let memory = min(law.years, level.cell.x / max(rock.river_speed + here.uplift / rock.talus, 1e-20));
    let pull = min(0.2 * rock.creep * memory / (level.cell * level.cell), vec2f(1e6));
    let crept = now - dot(pull.xyxy, faces) / (1.0 + 3.0 * (pull.x + pull.y));

    let standing = now - (slope - rock.talus) * min(level.cell.x, level.cell.y);
    let height = select(crept, min(crept, max(standing, unworn(here) - slope_work(here))), slope > rock.talus);
    store_ground(cell, select(select(height, now, slope_work(here) == 0.0), worn_edge(cell, here), is_outlet(here)));
}
