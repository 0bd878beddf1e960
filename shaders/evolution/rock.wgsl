// How the rock that is exposed at a cell resists erosion, given its noise and its strata.

#import evolution/model
#import noise/value

// x: the uplift so far. y: the erosion less the deposition so far. Both are in metres.
@group(0) @binding(auto) var rock_column: texture_2d<f32>;

struct Rock {
    erodibility: f32,
    // The tangent of the talus angle.
    talus: f32,
    // 1 less the protection from erosion.
    exposure: f32,
}

// Alluvium of this many metres hides the rock.
const BURIED = 6.0;

// From 1 in a hard bed to -1 in a soft one. The beds rise with the rock.
fn bed_at(cell: vec2i, height: f32) -> f32 {
    let beds = (height - textureLoad(rock_column, cell, 0).x - structure_at(cell).bed_height) / evolution.strata_thickness;
    return clamp(4.0 * value_noise(vec2f(beds, 0.0), evolution.seed).x * 0.5 + 1.5 * sin(3.14159 * beds), -1.0, 1.0);
}

fn rock_at(cell: vec2i) -> Rock {
    let given = forcing_at(cell);
    let here = ground_at(cell);
    let exposure = (1.0 - here.hardness) * f32(given.erodibility > 0.0);
    if IS_PLAIN {
        return Rock(exposure * given.erodibility, given.talus, exposure);
    }
    let noise = structure_at(cell);
    let bare = 1.0 - smoothstep(REGOLITH, BURIED, here.soil);
    let bed = evolution.strata * bare * bed_at(cell, here.base + here.change);
    // The factors are chosen for looks.
    let softness = exp(-2.0 * evolution.variation * bare * noise.hardness - 1.6 * bed);
    let steepness = exp(evolution.variation * (0.5 * noise.hardness + 0.6 * noise.steepness) + 1.1 * bed);
    return Rock(exposure * given.erodibility * softness, given.talus * steepness, exposure);
}
