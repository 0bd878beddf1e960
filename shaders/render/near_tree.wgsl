// A conifer: a trunk and whorls of drooping branches, each a ragged cone.

#import render/plant

// `render/plants.rs` counts these. Cone 0 is the trunk.
const SIDES = 10u;
const CONES = 8u;
const BARK_COLOR = vec3f(0.06, 0.04, 0.028);

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let plant = plants[instance];
    let cone = index / (3u * SIDES);
    let is_tip = index % 3u == 2u;
    let spoke = (index / 3u + index % 3u) % SIDES;
    let chance = variety(plant, 1u + cone * SIDES + spoke);
    let angle = 6.2831853 * (f32(spoke) + 0.5 * chance.x) / f32(SIDES) + 6.0 * variety(plant, cone).y;
    let outward = vec3f(cos(angle), 0.0, sin(angle));

    if cone == 0u {
        let offset = select(0.022 * outward - vec3f(0.0, 0.08, 0.0), vec3f(0.0, 0.8, 0.0), is_tip);
        return plant_vertex(plant, offset, outward, BARK_COLOR, 0.6);
    }
    let up = f32(cone - 1u) / f32(CONES - 1u);
    let is_branch = spoke % 2u == 0u;
    let reach = (0.17 + 0.07 * variety(plant, 0u).z) * (1.0 - 0.9 * up) * select(0.55, 0.85 + 0.3 * chance.y, is_branch);
    let rim = reach * outward + vec3f(0.0, 0.14 + 0.8 * up + select(0.045, -0.03 * chance.z, is_branch), 0.0);
    let tip = vec3f(0.0, min(0.4 + 0.72 * up, 1.0), 0.0);
    let exposed = select(select(0.5, 1.0, is_branch), 0.25 + 0.7 * up * up, is_tip) * (0.65 + 0.45 * up);
    let normal = select(outward, vec3f(0.0), is_tip) + vec3f(0.0, 0.8, 0.0);
    return plant_vertex(plant, select(rim, tip, is_tip), normal, needle_color(plant), exposed);
}
