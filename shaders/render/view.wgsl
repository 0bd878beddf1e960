// The camera, and the flags that say what to draw. Positions are in metres: x east of the map's west edge, y up, and z
// south of its north edge.

// False leaves out the finest textures and the terrain's reflection in water.
override IS_DETAILED: bool = true;
override HAS_WATER: bool = true;
// What surrounds the map: more land, or a sea. With neither, the map is a cut block.
override HAS_HORIZON: bool = false;
override HAS_SEA: bool = false;
override HAS_PLANTS: bool = false;
override HAS_DEBRIS: bool = false;
// True when levees, culverts or buildings are drawn.
override HAS_STRUCTURES: bool = false;
override HAS_FIRE: bool = false;
override HAS_ICE: bool = false;
override HAS_LAVA: bool = false;
// True when plants and water look as the date and the temperature would have them.
override HAS_SEASONS: bool = false;
// True when the view is the light's, which is orthographic.
override IS_SHADOW_PASS: bool = false;
// True for a map view, which is orthographic.
override IS_MAP: bool = false;
// True when the eye is under the sea. No water is then drawn on the ground.
override IS_SUBMERGED: bool = false;
// True when the eye is above the water and some plants grow under it.
override HAS_UNDERWATER_PLANTS: bool = false;
// True when an overlay or contours are drawn. Rock is then not displaced.
override IS_ANNOTATED: bool = false;

// The constants of one view.
struct View {
    // The view-projection matrix, for positions relative to the eye.
    to_clip: mat4x4f,
    // The centre and half size of the tile being drawn, in a whole picture that runs from -1 to 1.
    tile_centre: vec2f,
    tile_half_size: vec2f,
    eye: vec3f,
    // The angle of one drawn pixel, in radians.
    pixel_angle: f32,
    forward: vec3f,
    // Replaces the vertical part of every distance that selects a level of detail. In perspective it is the eye's
    // height over the highest peak, or half its height over the ground if that is more.
    lod_height: f32,
    // `right` and `up` reach the picture's edges, one metre in front of the eye.
    right: vec3f,
    // The level of the sea around the map if there is one, or else the height of the underside of the block of land.
    floor_height: f32,
    up: vec3f,
    // The animation time, in seconds.
    time: f32,
    // The brush's circle on the map. A radius of 0 hides it.
    brush_centre: vec2f,
    brush_radius: f32,
    // The thickness of one bed of rock, in metres.
    strata_thickness: f32,
    // The unit vector along which the wind blows, and its speed in m/s.
    wind_direction: vec2f,
    wind_speed: f32,
    // The kilometres of atmosphere that each metre of the scene stands for.
    air_km_per_metre: f32,
    // The heights of the lowest and the highest ground.
    min_height: f32,
    max_height: f32,
    // The fog's extinction per metre on a valley floor, and its scale height in metres.
    fog_extinction: f32,
    fog_scale_height: f32,
    // The values at the ends of the overlay's colour ramp. They are equal if there is no overlay.
    overlay_min: f32,
    overlay_max: f32,
    // The height between contour lines, or 0 for none.
    contour_interval: f32,
    // The angle of one output pixel, which spans several drawn pixels when supersampling.
    output_pixel_angle: f32,
    overlay_ramp: array<vec4f, 5>,
    // The greatest depth of suspended sediment for each metre of water.
    max_concentration: f32,
    // 1 if the overlay's ramp is even in the logarithm of its value.
    overlay_is_logarithmic: u32,
    // The width of contour lines, in drawn pixels.
    line_width: f32,
    // The position of the tile's first pixel in the whole picture.
    tile_first_pixel: vec2f,
    sea_level: f32,
    // Divides the water's absorption coefficients.
    water_clarity: f32,
    // The unit vector along which sand drifts.
    sand_drift: vec2f,
    // Added to a pixel's position before it is dithered. It differs between the samples that are averaged over time.
    dither_offset: vec2f,
    // For the same purpose, a number from 0 to 1.
    sample_phase: f32,
    // Under 1, it sharpens the ground's textures to suit a picture that has several samples for each pixel.
    footprint_scale: f32,
    // In a map view, the distance at which `right` and `up` reach the picture's edges.
    map_distance: f32,
    // The days since the year's warmest, from -183 to 183.
    days_from_warmest: f32,
    // The year's mean temperature at height 0 and its amplitude, in °C, and its fall with height in °C/m.
    mean_temperature: f32,
    yearly_amplitude: f32,
    lapse_rate: f32,
    // The metres by which the beds of rock fall for each metre to the south-east.
    bed_dip: f32,
    // The sea level, or a height far below the land if there is no sea.
    horizon_sea_level: f32,
}

@group(0) @binding(auto) var<uniform> view: View;

// Transforms a world position into clip space.
fn project(position: vec3f) -> vec4f {
    return view.to_clip * vec4f(position - view.eye, 1.0);
}

// Rounds a mip level at low detail, as sampling one level costs half as much as blending two.
fn texture_level(level: f32) -> f32 {
    return select(floor(level + 0.5), level, IS_DETAILED);
}

// The depths in metres over which the bed stops shaping the water's surface.
const BED_VISIBLE_DEPTH = 0.2;
const BED_HIDDEN_DEPTH = 1.5;

// Rises from 0 to 1 as water gets too deep for the shape of its bed to show in its surface.
fn deep_water_factor(depth: f32) -> f32 {
    return smoothstep(BED_VISIBLE_DEPTH, BED_HIDDEN_DEPTH, depth);
}
