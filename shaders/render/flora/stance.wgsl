// How a listed plant stands in the wind, or under water.

#import render/flora/shown
#import render/relief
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
    return vec3f(way.x, -0.3 * bend, way.y) * bend * select(1.0, 0.1, IS_SUBMERGED || (HAS_SUNKEN && plant.foot.y < view.sea)) * raised * raised / height;
}

// From the plant's foot to a point of it, as a place in the picture. The ground and its water are one surface,
// so what is under water is drawn where refraction shows it on that: just before it, and the deeper the less so.
fn projected(plant: Shown, offset: vec3f) -> vec4f {
    var seen = plant.foot - view.eye + offset;
    if HAS_SUNKEN && !IS_CASTING {
        let depth = cell_height(plant.foot.xz) - plant.foot.y - offset.y;
        let bent = refract(normalize(seen), vec3f(0.0, 1.0, 0.0), 0.75);
        let surfaced = (seen + bent * depth / min(bent.y, -0.3)) * (1.0 - min(0.02, 5.0 / length(seen)) / (1.0 + 0.1 * depth));
        seen = select(seen, surfaced, depth > 0.0 && relief_at(vec2i(plant.foot.xz / grid.cell)).y > plant.foot.y + 0.1);
    }
    return view.to_clip * vec4f(seen, 1.0);
}
