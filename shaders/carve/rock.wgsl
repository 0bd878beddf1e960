// How a cell's rock wears, after its variation and its strata.

#import carve/flow
#import noise/value

// The thickness of a group of beds that are weak or strong together, in metres.
const FORMATION = 170.0;

struct Rock {
    // How fast a change travels up the river, and up a sliding slope, in metres a year.
    river_speed: f32,
    slide_speed: f32,
    talus: f32,
    creep: f32,
}

@group(0) @binding(auto) var grain: texture_2d<f32>;

fn rock_at(cell: vec2i, here: Given, height: f32, slope: f32) -> Rock {
    // At the cell's centre, half of its own rain has still to join.
    let area = area_at(cell) - 0.5 * here.rain * level.cell.x * level.cell.y;
    let power = here.erodibility * select(0.0, pow(max(area, 1e-30), law.area_exponent), area > 0.0);
    if IS_PLAIN {
        return Rock(power, 0.0, SHEER, 0.0);
    }
    let noise = textureLoad(grain, cell, 0);
    // Beds are bent, and fade where a cell spans more than one.
    let depth = height / law.strata_thickness + 0.7 * noise.x;
    let shown = saturate(1.5 - slope * level.cell.x / law.strata_thickness);
    let bed = law.strata * shown * clamp(2.5 * value_noise(vec2f(depth, 0.0), law.seed).x, -1.0, 1.0);

    // Benches take more of the map than cliffs, so beds alone would lower the land.
    let softness = exp(-2.2 * law.variation * noise.x - 1.6 * bed) / cosh(1.6 * law.strata * shown);
    let steepness = exp(law.variation * (0.6 * noise.x + 0.45 * noise.y - 0.3) + 1.1 * bed);
    // Uneven rock puts bends in a river that are too small for a coarse cell, and lengthen it.
    let winding = pow(max(level.cell.x / 10.0, 1.0), 0.1 * law.variation);
    // Weak provinces and thick formations give way to rivers and slides alike, so they are gentle and still gullied.
    let formation = value_noise(vec2f(height / FORMATION + 0.8 * noise.w, 0.0), law.seed + 1u).x * min(FORMATION / level.cell.x, 1.0);
    // Young land has not had time to show them, and would only slump.
    let weakness = exp(law.variation * smoothstep(0.0, 450.0, slope_work(here)) * (2.6 * smoothstep(-0.5, 0.6, 0.8 * noise.w + 0.6 * formation) - 0.9));
    let talus = law.talus * steepness / weakness;
    // Sliding keeps up with uplift at the talus slope.
    return Rock(power * softness * weakness / winding, select(0.0, here.uplift / talus, here.erodibility > 0.0), talus, law.creep);
}

// A soft maximum, since a hard one leaves slopes at the talus angle as flat facets.
fn joint_speed(river: f32, slide: f32) -> f32 {
    return max(mix(length(vec2f(river, slide)), river + slide, 0.5), 1e-20);
}

// From 0 where creep rules over a distance, to 1 where rivers and slides do.
fn river_share(rock: Rock, distance: f32) -> f32 {
    let peclet = min(joint_speed(rock.river_speed, rock.slide_speed) * distance / max(rock.creep, 1e-30), 1e4);
    return select(peclet * peclet / (1.0 + peclet * peclet), 1.0, rock.creep == 0.0);
}
