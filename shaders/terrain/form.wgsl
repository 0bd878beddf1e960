// Plain forms to layer noise on: a slope that rises toward the heading, and a valley that runs along it.

#import terrain/recipe

const SLOPE = 0u;
const VALLEY = 1u;

fn form(site: Site) -> f32 {
    let from_centre = site.metres - 0.5 * recipe.extent;
    let along = dot(from_centre, recipe.ahead);
    if recipe.kind == SLOPE {
        return along;
    }
    let size = recipe.feature_size;
    // Its course depends on the scene's seed alone, so that two layers can share one valley.
    let wander = 0.5 * size * perlin(vec2f(along / (0.87 * size), 0.5), recipe.seed).x;
    let off_axis = (dot(from_centre, vec2f(-recipe.ahead.y, recipe.ahead.x)) - wander) / (0.44 * size);
    return 1.0 - exp(-off_axis * off_axis);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id.xy);
    if is_cell(cell) {
        textureStore(heights, cell, vec4f(form(site_of(cell))));
    }
}
