// A planet's description. Directions have y through the north pole, z through longitude 0, and x through 90° east.

struct Globe {
    desert_color: vec3f,
    dryness: f32,
    ice_color: vec3f,
    ice: f32,
    seed: u32,
    // Of the largest features, for each radius.
    frequency: f32,
    // What each octave or level keeps of the last one's height.
    persistence: f32,
    multifractal: f32,
    warp: f32,
    // The method's own value at the sea's level, and the metres in a unit of it.
    sea: f32,
    scale: f32,
    plains: f32,
    // The metres down to the deepest ground, and up to the highest.
    extremes: vec2f,
    mountains: f32,
    mottle: f32,
    // In metres.
    radius: f32,
    @size(12) cloud_cover: f32,
}

@group(0) @binding(auto) var<uniform> globe: Globe;

// Finer than this many radians, a direction's rounding would show.
const FINEST = 6e-6;

// How many octaves of a noise can be seen, where a pixel or a cell spans `footprint` radians.
fn octaves_of(frequency: f32, footprint: f32) -> f32 {
    return -log2(frequency * max(footprint, FINEST));
}
