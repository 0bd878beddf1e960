// Each plant as the circle that it claims (Deussen et al. 1998).

#import render/flora/specimen
#import render/quads
#import render/relief
#import render/view

const COMMON = vec3f(0.16, 0.62, 0.2);
const DOMINANT = vec3f(0.86, 0.16, 0.13);
const OLD = vec3f(0.98, 0.84, 0.15);

@group(0) @binding(auto) var<storage> marks: array<u32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) corner: vec2f,
    @location(1) @interpolate(flat) color: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let place = CHUNK * instance + index / 4u;
    if place >= census {
        return Varyings();
    }
    let plant = plants[place];
    let centre = vec3f(plant.position.x, rough_height(plant.position), plant.position.y);
    let radius = max(plant.radius, 0.6 * view.fine_angle * distance(centre, view.eye));
    let corner = quad_corner(index);
    let metres = plant.position + radius * corner;
    let position = vec3f(metres.x, rough_height(metres), metres.y);
    // Drawn nearer than they are, to clear the ground, and small ones over large ones.
    let pull = min(grid.cell.x + 10.0 + 4.0 / (1.0 + 0.2 * radius), 0.5 * distance(position, view.eye));
    let color = select(select(COMMON, DOMINANT, (marks[place] & DOMINATES) != 0u), OLD, size_of(plant) >= 1.0);
    return Varyings(project(position + pull * normalize(view.eye - position)), corner, color);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let out = length(in.corner);
    let pixel = fwidth(out) * view.line_width;
    if out > 1.0 {
        discard;
    }
    // Only a circle with room for it has a rim.
    return vec4f(in.color * (1.0 - 0.5 * f32(out > 1.0 - pixel && pixel < 0.3)), 1.0);
}
