// How the rock that is exposed at a cell resists erosion, given its noise and its strata. The factors are chosen for
// looks.

#import evolution/model

// x: the uplift so far, in metres.
@group(0) @binding(auto) var rock_column: texture_2d<f32>;

struct Rock {
    erodibility: f32,
    // The tangent of the talus angle.
    talus: f32,
    // 1 less the protection from erosion.
    exposure: f32,
    // From 1 in a hard bed to -1 in a soft one, and 0 under alluvium.
    bed: f32,
}

// Soil of this many metres hides the rock.
const BURIED = 6.0;
// How much more easily rivers cut along the strike than across it, and the radians by which noise turns it.
const STRIKE_CONTRAST = 2.0;
const STRIKE_TURN = 2.6;

// The hardness of the bed at a height, in thicknesses of a bed. Hard and soft beds alternate, but not evenly.
fn bed_at(beds: f32) -> f32 {
    let phase = f32(evolution.seed % 64u);
    let alternation = sin(3.14159 * beds + 1.2 * sin(0.83 * beds + phase));
    return clamp(2.0 * alternation + 0.9 * sin(1.21 * beds - phase), -1.0, 1.0);
}

// The rock at a cell, as it is for a river that flows along the unit vector `way`.
fn rock_at(cell: vec2i, way: vec2f) -> Rock {
    let given = forcing_at(cell);
    let here = ground_at(cell);
    let exposure = (1.0 - here.hardness) * f32(given.erodibility > 0.0);
    if IS_PLAIN {
        return Rock(exposure * given.erodibility, given.talus, exposure, 0.0);
    }
    let noise = structure_at(cell);
    let bare = 1.0 - smoothstep(REGOLITH, BURIED, here.soil);
    // The beds rise with the rock.
    let height = here.base + here.change - textureLoad(rock_column, cell, 0).x - noise.bed_height;
    let bed = bare * bed_at(height / evolution.strata_thickness);
    // Rivers cut more easily along the rock's strike, which turns from place to place and so bends them.
    let strike = STRIKE_TURN * (noise.steepness + 0.5 * noise.hardness) + f32(evolution.seed % 7u);
    let along = dot(way, vec2f(cos(strike), sin(strike)));
    let weakness = evolution.variation * bare * (STRIKE_CONTRAST * (2.0 * along * along - 1.0) - 2.0 * noise.hardness);
    let steepness = evolution.variation * (0.5 * noise.hardness + 0.6 * noise.steepness) + 1.1 * evolution.strata * bed;
    let erodibility = exposure * given.erodibility * exp(weakness - 1.6 * evolution.strata * bed);
    return Rock(erodibility, given.talus * exp(steepness), exposure, bed);
}
