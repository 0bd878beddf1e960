// Frustum-culls the ecosystem's plants and appends the visible ones, interpolated part of the way through their year.

#import render/heightfield
#import render/vegetation/append_instance
#import render/vegetation/season

// The tint of leaves on poor ground.
const STRESSED_TINT = vec3f(1.3, 1.05, 0.8);
// The tints that turn green leaves into dead ones and into charred ones.
const WITHERED_TINT = vec3f(1.7, 0.7, 0.7);
const SCORCHED_TINT = vec3f(0.6, 0.22, 0.4);
// The fraction of a year over which a plant fades out, or cross-fades into its next specimen.
const FADE_DURATION = 0.12;

// Each plant's flags from the ecosystem. `IS_DOOMED` marks one that is predicted to die in the coming year.
@group(0) @binding(auto) var<storage> marks: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= plant_count {
        return;
    }
    let at_year_start = plants[id.x];
    let kind = species[species_of(at_year_start)];
    let plant = grown(at_year_start, lod.years);
    let random = unpack4x8unorm(hash(identity_of(plant)));
    let base = vec3f(plant.position.x, bilinear_height(plant.position), plant.position.y);
    // `lod.years` is the fraction of the year that has passed. A new seedling grows from nothing over it.
    let sprouted =
        select(1.0, lod.years, at_year_start.age == 0.0 && at_year_start.radius < 1.01 * seedling_radius(kind));
    let height = height_of(plant) * (0.88 + 0.24 * random.w) * sprouted;

    // A plant blackens between 5 and 50 seconds after its cell ignites, while the fire's scar is fresh.
    let fire = burn_at(vec2i(plant.position / grid.cell));
    let burnt = smoothstep(5.0, 50.0, fire.age) * f32(fire.scar > CHARRED);
    let is_doomed = (marks[id.x] & IS_DOOMED) != 0u;
    // Each plant finishes dying, or changing its model, at its own random moment from 0.4 to 1 of the year. A burnt
    // plant stands until the year ends. A doomed one withers over the 0.28 years before it starts to fade.
    let fade_end = mix(mix(0.4, 1.0, unit_float(hash(~identity_of(plant)))), 1.0, burnt);
    let faded = saturate(1.0 - (fade_end - lod.years) / FADE_DURATION);
    let withered = f32(is_doomed) * saturate(1.0 - (fade_end - FADE_DURATION - lod.years) / (0.4 - FADE_DURATION));

    // Each plant's redness and brightness vary a little at random.
    let living = mix(STRESSED_TINT, vec3f(1.0), sqrt(fitness_of(plant))) * vec3f(0.85 + 0.3 * random.y, 1.0, 1.0)
        * (0.8 + 0.4 * random.z);
    let tint = mix(mix(living, WITHERED_TINT, withered), SCORCHED_TINT, burnt);
    let foliage = 1.0 - 0.6 * max(burnt, withered);
    var season = NO_SEASON;
    if HAS_SEASONS {
        let look = seasonal_look(at_year_start, base.y);
        let green = max(models[model_of(at_year_start)].color.g, 0.01);
        season = InstanceSeason(look.color / green, look.recoloring, look.leaves, look.snow);
    }
    // A specimen is one of a species' models. A plant that outgrows its specimen this year is appended twice, to
    // cross-fade. The second opacity is negative, which selects the pixels that the first leaves out.
    let specimens = vec2u(model_of(at_year_start), model_of(grown(at_year_start, 1.0)));
    let disappears = is_doomed || fire.scar > CHARRED;
    let opacity = select(1.0, 1.0 - faded, disappears || specimens.x != specimens.y);
    let opacities = vec2f(opacity, select(opacity - 1.0, 0.0, disappears));
    let is_ashore = IS_SUBMERGED && base.y > view.sea_level;
    for (var slot = u32(opacity == 0.0); slot < 1u + u32(opacities.y < 0.0) && !is_ashore; slot++) {
        // `base` lies on the water where there is some, so the margin allows for the deepest that the species stands
        // in.
        append_instance(
            base,
            max(kind.flood_tolerance, kind.max_depth) + 0.1 * grid.cell.x,
            height,
            specimens[slot],
            random.x,
            tint,
            foliage,
            opacities[slot],
            season,
            vec2f(0.0), // gradient
        );
    }
}
