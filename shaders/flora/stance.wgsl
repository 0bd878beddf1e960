// How a listed plant stands in the wind.

#import flora/shown
#import render/view

@group(0) @binding(auto) var<storage> shown: array<Shown>;

// Where the vertex of a quad that is not to be seen goes.
const NOWHERE = vec4f(2.0, 2.0, 2.0, 1.0);

// How far the wind moves a point that is `raised` metres up a plant. Gusts roll downwind, and small plants bend more and sooner.
fn swayed(plant: Shown, raised: f32) -> vec3f {
    let height = max(outline_of(plant).y, 1e-6);
    let downwind = dot(plant.foot.xz, view.wind.xy);
    let across = dot(plant.foot.xz, vec2f(-view.wind.y, view.wind.x));
    let gust = 0.6 + 0.4 * sin(0.9 * view.time - 0.21 * downwind + 1.5 * sin(0.13 * across));
    let phase = select(1.3, 3.1, height < 2.5) * view.time + 40.0 * looks_of(plant).turn;
    let bend = min(0.06 * pow(view.wind.z + 1e-9, 0.7) * inverseSqrt(0.7 + height), 0.4) * gust;
    let way = view.wind.xy * (0.7 + 0.3 * sin(phase)) + 0.2 * cos(0.8 * phase) * vec2f(-view.wind.y, view.wind.x);
    return vec3f(way.x, -0.3 * bend, way.y) * bend * raised * raised / height;
}
