// Sets each listed plant on the ground as that is drawn, and works out the light and the air once for all of its vertices.

#stored daylight skylight shadowing cloudscape
#import render/firelight
#import render/flora/canopy
#import render/flora/shown
#import render/outcrops
#import render/relief
#import render/vapour/volume
#import render/veil
#import render/water

@group(0) @binding(auto) var<storage, read_write> shown: array<Shown>;
// Its fourth is the count of plants.
@group(0) @binding(auto) var<storage> arguments: vec4u;

@compute @workgroup_size(CHUNK)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arguments.w {
        return;
    }
    var plant = shown[id.x];
    let metres = plant.foot.xz;
    plant.foot.y = ground_height(metres) - broken_away(metres, metres);
    if !IS_CASTING {
        let height = outline_of(plant).y;
        var veil = veil_at(plant.foot + vec3f(0.0, 0.55 * height, 0.0), beam_at(plant.foot.y));
        let beam = beam_at(plant.foot.y) * unclouded(plant.foot);
        if HAS_FIRE {
            veil.glow += veil.through * firelight(metres) * vec3f(0.024, 0.017, 0.005) * (0.3 + 0.7 * looks_of(plant).tint.g);
        }
        if HAS_SUNKEN {
            let depth = dyed(max(cell_height(metres) - plant.foot.y - 0.6 * height, 0.0));
            let toward = normalize(plant.foot - view.eye);
            let mirror = (fresnel(abs(toward.y) + 0.08) + 0.03) * f32(depth > 0.0);
            let through = (1.0 - mirror) * exp(-ABSORPTION * (1.2 * depth + length(to_bed(toward, vec3f(0.0, 1.0, 0.0), depth))));
            let water = water_color(depth, 0.0) * daylit() * (1.0 - mirror - through) + mirror * sky(vec3f(toward.x, 0.1 - toward.y, toward.z));
            veil = Veil(veil.glow + veil.through * water, veil.through * through);
        }
        let shadows = shadows_at(metres, 0.0);
        let open = textureSampleLevel(overview, linear, metres / map_extent(), 0.0).a;
        plant.looks.z = pack4x8unorm(vec4f(veil.through, open));
        plant.looks.w = pack4x8unorm(vec4f(saturate(shadows.x), lit_above(shadows, height), canopy_at(metres, height).a, eye_opening()));
        plant.light = vec4u(paired(veil.glow.r, veil.glow.g), paired(veil.glow.b, beam.r), paired(beam.g, beam.b), plant.light.w);
    }
    shown[id.x] = plant;
}
