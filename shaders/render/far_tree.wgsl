// A distant conifer: one triangle that faces the eye, shaded as a cone.

#import render/plant

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let plant = plants[arrayLength(&plants) - 1u - instance];
    let aside = (f32(index) - 1.0) * normalize(view.right);
    // Leaning back keeps it from vanishing when it is seen from above.
    let up = normalize(vec3f(0.0, 1.0, 0.0) + 0.35 * normalize(view.up));
    let is_tip = index == 1u;
    let normal = aside - 0.6 * view.forward + vec3f(0.0, 0.7, 0.0);
    let offset = 0.2 * aside + select(0.08, 1.0, is_tip) * up;
    return plant_vertex(plant, offset, normal, needle_color(plant), select(0.5, 0.9, is_tip));
}
