// Impostors: plants drawn as one billboard, textured with views that `render/vegetation/impostors.rs` bakes.

#import gpu/samplers
#import render/quads
#import render/vegetation/deformation

// The atlas holds this many azimuths by this many elevations, in steps of `VIEW_STEPS` radians. Mirroring the views
// gives the plant's other side.
const VIEWS = vec2f(2.0, 3.0);
const VIEW_STEPS = vec2f(1.5707963, 0.65);
// Each view is this many times as wide as its plant.
const MARGIN = 1.08;

// The indirect dispatch arguments (xyz) and the number of instances (w).
@group(0) @binding(auto) var<storage> arguments: vec4u;
// Holds √colour × coverage (rgb), and coverage (a).
@group(0) @binding(auto) var impostor_colors: texture_2d_array<f32>;
// Holds the view-space normal (xyz) and the depth toward the eye (w), each times coverage and encoded from -1 to 1.
@group(0) @binding(auto) var impostor_shapes: texture_2d_array<f32>;

// One corner of a plant's billboard.
struct Billboard {
    plant: Instance,
    position: vec3f,
    clip: vec4f,
    // xy: the position in the quad, from -1 to 1 with y up. zw: the view's azimuth and elevation, in atlas steps.
    view_coords: vec4f,
    right: vec3f,
    // Points toward the eye, and is as long as the radius of the sphere around the plant's bounding cylinder.
    near: vec3f,
    // The plant's width over its height.
    width_ratio: f32,
}

// Builds the billboard corner for a vertex of the impostor draw.
fn billboard_at(index: u32, instance: u32) -> Billboard {
    let instance_index = CHUNK * instance + index / 4u;
    let plant = instances[min(instance_index, arguments.w - 1u)];
    let style = style_of(plant);
    // The bounding cylinder's radius (x) and half height (y), in metres.
    let bounds = bounds_of(plant) * vec2f(1.0, 0.5);
    let centre = plant.base + vec3f(0.0, bounds.y, 0.0);
    let to_eye = select(normalize(view.eye - centre), -view.forward, IS_SHADOW_PASS);
    // The horizontal direction toward the eye. Seen from straight above there is none, so the camera's up vector sets
    // it.
    let bearing = normalize(to_eye.xz - 0.05 * to_eye.y * normalize(view.up).xz + 1e-7);
    let elevation = asin(clamp(to_eye.y, 0.0, 1.0));
    let right = vec3f(bearing.y, 0.0, -bearing.x);
    let near = vec3f(bearing.x * cos(elevation), sin(elevation), bearing.y * cos(elevation));
    let half = MARGIN * vec2f(bounds.x, cos(elevation) * bounds.y + sin(elevation) * bounds.x);

    let corner = quad_corner(index);
    let offset = corner.x * half.x * right + corner.y * half.y * cross(near, right);
    let position = centre + offset + wind_displacement(plant, clamp(bounds.y + offset.y, 0.0, 2.0 * bounds.y));
    // The billboard is pulled toward the eye, so that a slope does not cut through it.
    let pulled = select(0.5 * bounds.x * normalize(view.eye - position), vec3f(0.0), IS_SHADOW_PASS);
    let clip = select(
        CLIPPED_VERTEX,
        project_plant_point(
            plant,
            position + select(pulled, vec3f(0.0), HAS_UNDERWATER_PLANTS && position.y < view.sea_level) - plant.base,
        ),
        instance_index < arguments.w && style.mesh_fraction < 1.0,
    );
    // The azimuth in the model's own frame. Two whole turns are added to keep it positive.
    let azimuth = atan2(bearing.x, bearing.y) + 6.2831853 * (2.0 - style.turn);
    return Billboard(
        plant,
        position,
        clip,
        vec4f(corner, vec2f(azimuth, elevation) / VIEW_STEPS),
        right,
        near * length(bounds),
        bounds.x / max(bounds.y, 1e-9),
    );
}

// One texel of an impostor, in the encodings of `impostor_colors` and (decoded) `impostor_shapes`.
struct ImpostorSample {
    color: vec4f,
    shape: vec4f,
}

// Returns the apparent height of a plant's bounding cylinder over that of the ellipsoid inside it, seen from an
// elevation in radians. `width_ratio` is the plant's width over its height.
fn cylinder_height_ratio(elevation: f32, width_ratio: f32) -> f32 {
    let parts = vec2f(cos(elevation), sin(elevation) * width_ratio);
    return (parts.x + parts.y) / length(parts);
}

// Samples the nearest baked view. Near the border between two views, `noise` dithers between them. `view_coords` is the
// position in the quad (xy), and the view's azimuth and elevation in atlas steps (zw).
fn sample_impostor(view_coords: vec4f, width_ratio: f32, model: f32, noise: f32) -> ImpostorSample {
    let chosen = floor(view_coords.zw + 0.5 + 0.2 * (noise - 0.5));
    // `side` is -1 for a view from behind, which mirrors the view from the front.
    let side = 1.0 - 2.0 * (floor((chosen.x + 0.5) / VIEWS.x) % 2.0);
    let cell = vec2f(floor((chosen.x + 0.5) % VIEWS.x), min(chosen.y, VIEWS.y - 1.0));
    // The quad and the baked view each frame the cylinder, from different elevations. Rescaling between them keeps a
    // round crown the same height when the view switches.
    let up = clamp(
        view_coords.y * cylinder_height_ratio(view_coords.w * VIEW_STEPS.y, width_ratio)
            / cylinder_height_ratio(cell.y * VIEW_STEPS.y, width_ratio),
        -1.0,
        1.0,
    );
    let uv = (cell + 0.5 + 0.5 * vec2f(side * view_coords.x, -up)) / VIEWS;
    let texels = 0.5 * view_coords.xy * vec2f(textureDimensions(impostor_colors)) / VIEWS;
    let level = 0.5 * log2(length(dpdx(texels)) * length(dpdy(texels)) + 1e-9);
    // Each model has one layer of each atlas.
    let color = textureSampleLevel(impostor_colors, linear, uv, i32(model + 0.5), texture_level(level));
    let shape =
        2.0 * textureSampleLevel(impostor_shapes, linear, uv, i32(model + 0.5), texture_level(level - 1.0)) - 1.0;
    return ImpostorSample(color, vec4f(shape.x * side, shape.yz, shape.w / max(color.a, 0.5)));
}

// Returns how far a texel is of leaves and not of bark, from 0 to 1. The impostor does not mark them apart, so its
// greenness stands in.
fn leafiness_of(texel: ImpostorSample) -> f32 {
    return saturate(1.0 + 12.0 * (texel.color.g - texel.color.r) / max(texel.color.g, 0.01 * texel.color.a + 1e-9));
}

// Returns whether a pixel of the crown is a gap between bare twigs. `noise` is from 0 to 1.
fn is_leafless_gap(texel: ImpostorSample, leaves: f32, noise: f32) -> bool {
    return HAS_SEASONS && noise < leafiness_of(texel) * (1.0 - leaves) * (1.0 - TWIG_COVERAGE);
}
