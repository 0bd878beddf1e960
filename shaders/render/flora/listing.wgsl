// Adding a plant to the lists, in as much detail as its size in the picture calls for.

#import render/flora/model
#import render/flora/shown
#import render/view

// Sizes in pixels. An impostor gives way to a mesh between the first two, and a mesh is whole at the last.
const MESHED = vec2f(68.0, 88.0);
const WHOLE = 400.0;
// Between these it shrinks into the canopy's colour.
const SMALLEST = vec2f(0.9, 1.8);

struct Sight {
    // Multiplies a plant's size in pixels, in the choice of its detail.
    detail: f32,
    // The share of a year since the plants last grew.
    years: f32,
}

@group(0) @binding(auto) var<storage> sight: Sight;
@group(0) @binding(auto) var<storage, read_write> shown: array<Shown>;
// A place in `shown`, and the first of some quads.
@group(0) @binding(auto) var<storage, read_write> chunks: array<vec2u>;
// As `Counts`.
@group(0) @binding(auto) var<storage, read_write> counts: array<atomic<u32>, 2>;

fn is_in_view(centre: vec3f, radius: f32) -> bool {
    let rows = transpose(view.to_clip);
    let sides = mat4x4f(rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1]);
    let lengths = vec4f(length(sides[0].xyz), length(sides[1].xyz), length(sides[2].xyz), length(sides[3].xyz));
    let inside = vec4f(centre - view.eye, 1.0) * sides;
    return all(inside > -radius * lengths) && (!IS_CASTING || abs(project(centre).z - 0.5) < 0.5);
}

// Whether there was room for them all.
fn list_chunks(place: u32, first: u32, count: u32) -> bool {
    let start = atomicAdd(&counts[1], count);
    let fits = start + count <= arrayLength(&chunks);
    for (var index = 0u; index < count && start + index < arrayLength(&chunks); index++) {
        chunks[start + index] = vec2u(place, first + index * CHUNK);
    }
    return fits;
}

// The foot may be `slack` metres out. `share` is as for `framed`.
fn list(foot: vec3f, slack: f32, height: f32, model: u32, turn: f32, tint: vec3f, foliage: f32, share: f32) {
    let outline = models[model].outline;
    let size = height / outline.y;
    let centre = foot + vec3f(0.0, 0.5 * height, 0.0);
    let pixels = size * max(outline.y, 1.6 * outline.x) / (view.fine_angle * select(distance(centre, view.eye), 1.0, IS_CASTING));
    if pixels <= SMALLEST.x || !is_in_view(centre, slack + size * length(outline * vec2f(1.1, 0.6))) {
        return;
    }
    let place = atomicAdd(&counts[0], 1u);
    if place >= arrayLength(&shown) {
        return;
    }
    let detail = min(sight.detail * pixels / WHOLE, 1.0);
    // A herb's blades are too fine for an impostor, and its mesh is small.
    let eagerness = select(1.0, 2.2, models[model].chunks[15] <= 4u);
    var meshed = smoothstep(MESHED.x, MESHED.y, eagerness * sight.detail * pixels);
    if meshed > 0.0 {
        meshed *= f32(list_chunks(place, models[model].first, models[model].chunks[min(u32(16.0 * EARLY * detail), 15u)]));
    }
    let growth = foliage * pow(clamp(detail / models[model].leafy, 0.05, 1.0), -0.48);
    let looks = packed(Looks(model, turn, meshed, detail, tint, growth));
    shown[place] = Shown(foot, size * smoothstep(SMALLEST.x, SMALLEST.y, pixels), vec4u(looks, 0u, 0u), vec4u(0u, 0u, 0u, framed(outline, share)));
}
