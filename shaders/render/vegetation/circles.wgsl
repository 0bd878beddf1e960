// Draws each plant as the circle of its ecological neighbourhood, coloured by its state (Deussen et al. 1998).

#import gpu/srgb
#import render/hdr
#import render/heightfield
#import render/quads
#import render/vegetation/specimen
#import render/view

// In sRGB.
const COMMON_COLOR = vec3f(0.16, 0.62, 0.2);
const DOMINANT_COLOR = vec3f(0.86, 0.16, 0.13);
const OLD_COLOR = vec3f(0.98, 0.84, 0.15);

// Each plant's flags from the ecosystem's competition step.
@group(0) @binding(auto) var<storage> marks: array<u32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) corner: vec2f,
    @location(1) @interpolate(flat) color: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    // Each instance draws `CHUNK` quads of four vertices.
    let plant_index = CHUNK * instance + index / 4u;
    if plant_index >= plant_count {
        return Varyings();
    }
    let plant = plants[plant_index];
    let centre = vec3f(plant.position.x, bilinear_height(plant.position), plant.position.y);
    // No circle is drawn under about a pixel wide.
    let radius = max(plant.radius, 0.6 * view.output_pixel_angle * distance(centre, view.eye));
    let corner = quad_corner(index);
    let map_pos = plant.position + radius * corner;
    let position = vec3f(map_pos.x, bilinear_height(map_pos), map_pos.y);
    // Circles are pulled toward the eye to clear the ground, and small ones further, so that they lie over large ones.
    let pull = min(grid.cell.x + 10.0 + 4.0 / (1.0 + 0.2 * radius), 0.5 * distance(position, view.eye));
    // A plant is old once it has its full size, and dominant if it suppresses a neighbour.
    let color = select(
        select(COMMON_COLOR, DOMINANT_COLOR, (marks[plant_index] & DOMINATES) != 0u),
        OLD_COLOR,
        size_of(plant) >= 1.0,
    );
    return Varyings(project(position + pull * normalize(view.eye - position)), corner, color);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let radial = length(in.corner);
    let pixel = fwidth(radial) * view.line_width;
    if radial > 1.0 {
        discard;
    }
    // Only a circle more than a few pixels wide has a dark rim.
    return vec4f(srgb_to_linear(in.color * (1.0 - 0.5 * f32(radial > 1.0 - pixel && pixel < 0.3))), DISPLAY_ALPHA);
}
