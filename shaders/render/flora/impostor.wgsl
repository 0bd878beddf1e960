// Plants that are drawn as one quad that faces the eye, with pictures that `render/flora/impostors.rs` took from several sides.

#import gpu/samplers
#import render/flora/stance
#import render/quads

// The pictures are this many turns by this many rises, in steps of these angles. Their mirror images show the other side.
const VIEWS = vec2f(2.0, 3.0);
const STEPS = vec2f(1.5707963, 0.65);
// A picture is this much wider than its plant.
const MARGIN = 1.08;

// Its fourth is the count of plants.
@group(0) @binding(auto) var<storage> arguments: vec4u;
// The root of the colour, times the coverage, and that coverage.
@group(0) @binding(auto) var impostor_colors: texture_2d_array<f32>;
// The normal on the picture's axes, and the nearness, times the coverage and from -1 to 1.
@group(0) @binding(auto) var impostor_shapes: texture_2d_array<f32>;

struct Billboard {
    plant: Shown,
    position: vec3f,
    clip: vec4f,
    // From -1 to 1, with y up; and then the turn and the rise that it is seen from, in steps.
    aspect: vec4f,
    right: vec3f,
    // Toward the eye, as long as the plant's depth either side of the quad.
    near: vec3f,
    // Its width over its height.
    squatness: f32,
}

fn billboard_at(index: u32, instance: u32) -> Billboard {
    let place = CHUNK * instance + index / 4u;
    let plant = shown[min(place, arguments.w - 1u)];
    let looks = looks_of(plant);
    let outline = outline_of(plant) * vec2f(1.0, 0.5);
    let centre = plant.foot + vec3f(0.0, outline.y, 0.0);
    let toward = select(normalize(view.eye - centre), -view.forward, IS_CASTING);
    // From straight above, the picture's own top stands in for the bearing.
    let bearing = normalize(toward.xz - 0.05 * toward.y * normalize(view.up).xz + 1e-7);
    let rise = asin(clamp(toward.y, 0.0, 1.0));
    let right = vec3f(bearing.y, 0.0, -bearing.x);
    let near = vec3f(bearing.x * cos(rise), sin(rise), bearing.y * cos(rise));
    let half = MARGIN * vec2f(outline.x, cos(rise) * outline.y + sin(rise) * outline.x);

    let corner = quad_corner(index);
    let offset = corner.x * half.x * right + corner.y * half.y * cross(near, right);
    let position = centre + offset + swayed(plant, clamp(outline.y + offset.y, 0.0, 2.0 * outline.y));
    // It is drawn a little nearer than it is, so that a slope does not cut it.
    let pulled = select(0.5 * outline.x * normalize(view.eye - position), vec3f(0.0), IS_CASTING);
    let clip = select(NOWHERE, projected(plant, position + select(pulled, vec3f(0.0), HAS_SUNKEN && position.y < view.sea) - plant.foot), place < arguments.w && looks.meshed < 1.0);
    let turn = atan2(bearing.x, bearing.y) + 6.2831853 * (2.0 - looks.turn);
    return Billboard(plant, position, clip, vec4f(corner, vec2f(turn, rise) / STEPS), right, near * length(outline), outline.x / max(outline.y, 1e-9));
}

struct Glimpse {
    color: vec4f,
    shape: vec4f,
}

// A picture frames the cylinder around a plant, which from this rise is this many times as high as a round crown.
fn slack(rise: f32, squatness: f32) -> f32 {
    let parts = vec2f(cos(rise), sin(rise) * squatness);
    return (parts.x + parts.y) / length(parts);
}

// Near the border between two pictures, `noise` chooses one for each pixel.
fn glimpse(aspect: vec4f, squatness: f32, model: f32, noise: f32) -> Glimpse {
    let chosen = floor(aspect.zw + 0.5 + 0.2 * (noise - 0.5));
    let side = 1.0 - 2.0 * (floor((chosen.x + 0.5) / VIEWS.x) % 2.0);
    let cell = vec2f(floor((chosen.x + 0.5) % VIEWS.x), min(chosen.y, VIEWS.y - 1.0));
    let up = clamp(aspect.y * slack(aspect.w * STEPS.y, squatness) / slack(cell.y * STEPS.y, squatness), -1.0, 1.0);
    let uv = (cell + 0.5 + 0.5 * vec2f(side * aspect.x, -up)) / VIEWS;
    let texels = 0.5 * aspect.xy * vec2f(textureDimensions(impostor_colors)) / VIEWS;
    let level = 0.5 * log2(length(dpdx(texels)) * length(dpdy(texels)) + 1e-9);
    let color = textureSampleLevel(impostor_colors, linear, uv, i32(model + 0.5), texture_level(level));
    let shape = 2.0 * textureSampleLevel(impostor_shapes, linear, uv, i32(model + 0.5), texture_level(level - 1.0)) - 1.0;
    return Glimpse(color, vec4f(shape.x * side, shape.yz, shape.w / max(color.a, 0.5)));
}
