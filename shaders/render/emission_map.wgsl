// Derives the fire's emission map from the time since each cell ignited. x: flames; y: embers; z: smoke; w: flames
// weighted by tree cover, which sets their height.

#import fields/grid
#import fields/stores
#import gpu/rectangle

@group(0) @binding(auto) var cover_out: texture_storage_2d<rgba16float, write>;

// The time in which flames fall to 1/e in the open, and how much longer that takes under full tree cover.
const GRASS_FLAME_SECONDS = 30.0;
const TREE_FLAME_SECONDS = 70.0;
// The decay time of embers.
const EMBER_SECONDS = 260.0;
// The decay time of the smoke that follows the flames.
const SMOULDER_SECONDS = 500.0;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(rectangle_corner.texel + id.xy);
    if !on_map(cell) {
        return;
    }
    let age = burn_at(cell).age;
    let plants = plant_cover_at(cell);
    let flame_seconds = GRASS_FLAME_SECONDS + TREE_FLAME_SECONDS * plants.trees;
    // Flames start at half strength, and are at full strength after three seconds. An age of 0 means that the cell has
    // never burnt.
    let ignition = smoothstep(0.0, 6.0, age + 3.0) * f32(age > 0.0);
    let flames = ignition * exp(-age * age / (flame_seconds * flame_seconds));
    // Trees smoke more than grass, and a little smoke outlasts the flames. The weights are chosen for looks.
    textureStore(
        cover_out,
        cell,
        vec4f(
            flames,
            ignition * exp(-age / EMBER_SECONDS),
            flames * (0.4 + 0.6 * plants.trees) + 0.05 * ignition * exp(-age / SMOULDER_SECONDS),
            flames * plants.trees,
        ),
    );
}
