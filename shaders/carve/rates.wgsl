// Each cell's step: how long a change takes to travel up it, and how far the rock rises meanwhile.

#import carve/leaps
#import carve/rock

// Land that does not rise is worn to this slope, which still tells its rivers the shortest way out.
const LEAST_SLOPE = 5e-5;

// Rivers cut more easily along the rock's strike, which swings from place to place and bends them.
fn ease(cell: vec2i, onward: vec2i) -> f32 {
    if IS_PLAIN {
        return 1.0;
    }
    let noise = textureLoad(grain, cell, 0);
    let strike = 3.0 * noise.w + 1.5 * noise.x + f32(law.seed % 7u);
    let along = dot(normalize(vec2f(onward) * level.cell), vec2f(cos(strike), sin(strike)));
    return exp(1.3 * law.variation * (2.0 * along * along - 1.0));
}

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
    let years = max(way.run / joint_speed(ease(cell, way.step) * rock.river_speed, rock.slide_speed), INSTANT);
    store_stretch(cell, Stretch(packed(wrapped(cell + way.step)), years, rise_ticks(max(here.uplift * years, LEAST_SLOPE * way.run)), ticks(here.start)));
}
