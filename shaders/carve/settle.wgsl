// What passes between neighbours and not along a river: cliffs slide, and creep evens the ground.

#import carve/facets
#import carve/rock

// 1 where the ground has forgotten its start.
@group(0) @binding(auto) var maturity: texture_2d<f32>;

// A base edge does not rise, but it wears with the land inside it, or it would stand as a wall.
fn worn_edge(cell: vec2i, here: Given) -> f32 {
    let inner = inner_cell(cell);
    let inside = given_at(inner);
    let height = ground_at(inner);
    let is_worn = smoothstep(0.0, level.cell.x, unworn(inside) - height);
    let lowered = min(here.start, height + (here.start - inside.start) * (1.0 - is_worn));
    return select(lowered, here.start, is_outlet(inside) || here.erodibility == 0.0);
}

// A damped Jacobi step on the whole law. Land that still remembers its start takes all its years in
// one implicit step, and mature land is steady.
fn relaxation(cell: vec2i, here: Given, rock: Rock, now: f32, faces: vec4f, slope: f32) -> f32 {
    let memory = (1.0 - textureLoad(maturity, cell, 0).x) / max(law.years, 1e-9);
    let speed = joint_speed(rock.river_speed, rock.slide_speed * saturate(slope / rock.talus));
    let pull = rock.creep / (level.cell * level.cell);
    let rising = here.uplift + memory * (here.start - now) - speed * max(slope, 0.0) - dot(pull.xyxy, faces);
    return 0.8 * rising / (memory + 2.0 * (pull.x + pull.y) + speed / min(level.cell.x, level.cell.y));
}

fn settled(cell: vec2i, here: Given, now: f32) -> f32 {
    if IS_PLAIN {
        return now;
    }
    let faces = now - vec4f(ground_at(cell + vec2i(1, 0)), ground_at(cell + vec2i(0, 1)), ground_at(cell - vec2i(1, 0)), ground_at(cell - vec2i(0, 1)));
    let corners = now - vec4f(ground_at(cell + 1), ground_at(cell + vec2i(-1, 1)), ground_at(cell - 1), ground_at(cell + vec2i(1, -1)));
    let slope = steepest_slope(faces, corners);
    let rock = rock_at(cell, here, now, slope);

    let crept = now + (1.0 - river_share(rock, level.cell.x)) * relaxation(cell, here, rock, now, faces, slope);
    let standing = now - (slope - rock.talus) * min(level.cell.x, level.cell.y);
    return select(min(min(crept, CEILING), max(standing, most_undercut(here))), now, slope_work(here) == 0.0);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !is_cell(cell) {
        return;
    }
    let here = given_at(cell);
    store_ground(cell, select(settled(cell, here, ground_at(cell)), worn_edge(cell, here), is_outlet(here)));
}
