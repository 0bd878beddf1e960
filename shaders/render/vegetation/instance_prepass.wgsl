// Instance prepass: sets each visible plant on the ground as that is drawn, and computes its lighting and aerial
// perspective once for all of its vertices.

// These uniforms are bound as storage buffers, because Mesa 22 crashes on a kernel's fourth uniform buffer.
#stored daylight skylight shadow_transforms cloud_layer
#import render/aerial_perspective
#import render/clouds/volume
#import render/firelight
#import render/heightfield
#import render/outcrops
#import render/vegetation/canopy
#import render/vegetation/instance
#import render/water

@group(0) @binding(auto) var<storage, read_write> instances: array<Instance>;
// The indirect dispatch arguments (xyz) and the number of instances (w).
@group(0) @binding(auto) var<storage> arguments: vec4u;

@compute @workgroup_size(CHUNK)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arguments.w {
        return;
    }
    var plant = instances[id.x];
    let map_pos = plant.base.xz;
    plant.base = standing_point(map_pos);
    if !IS_SHADOW_PASS {
        let height = instance_height(plant);
        var aerial = aerial_perspective_at(plant.base + vec3f(0.0, 0.55 * height, 0.0), direct_light_at(plant.base.y));
        let beam = direct_light_at(plant.base.y) * cloud_transmittance(plant.base);
        if HAS_FIRE {
            // Firelight is added as a flat glow, with a dark, warm albedo that is chosen for looks. Scorched plants,
            // whose tint has little green, take less.
            aerial.inscatter += aerial.transmittance * firelight(map_pos) * vec3f(0.024, 0.017, 0.005)
                * (0.3 + 0.7 * style_of(plant).tint.g);
        }
        // The water over a submerged plant is folded into its aerial perspective: absorption, colour and reflected sky.
        if HAS_UNDERWATER_PLANTS {
            // One depth serves the whole plant: that of a point 60% of the way up it.
            let depth = apparent_depth(max(cell_height(map_pos) - plant.base.y - 0.6 * height, 0.0));
            let view_dir = normalize(plant.base - view.eye);
            // The 0.08 stands for the ripples' roughness, and the 0.03 is the extra reflectance that all water is drawn
            // with.
            let reflectance = (F_Schlick(abs(view_dir.y) + 0.08) + 0.03) * f32(depth > 0.0);
            // Light comes down through about 1.2 depths of water, and goes back up along the refracted view ray.
            let transmittance = (1.0 - reflectance)
                * exp(-ABSORPTION * (1.2 * depth + length(refracted_path(view_dir, vec3f(0.0, 1.0, 0.0), depth))));
            let water = water_color(depth, NO_SEDIMENT) * surface_irradiance() * (1.0 - reflectance - transmittance)
                + reflectance * sky_radiance(vec3f(view_dir.x, 0.1 - view_dir.y, view_dir.z));
            aerial = AerialPerspective(
                aerial.inscatter + aerial.transmittance * water,
                aerial.transmittance * transmittance,
            );
        }
        let shadows = terrain_shadow_at(map_pos, ON_MAP);
        // The overview map's alpha is the fraction of the sky that the terrain leaves visible.
        let sky_visibility = textureSampleLevel(overview, linear, map_pos / map_extent(), 0.0).a;
        plant.style.z = pack4x8unorm(vec4f(aerial.transmittance, sky_visibility));
        plant.style.w = pack4x8unorm(
            vec4f(
                saturate(shadows.visibility),
                light_visibility_above(shadows, height),
                canopy_at(map_pos, height).cover,
                canopy_adaptation(),
            ),
        );
        plant.light = vec4u(pack_rgb9e5(aerial.inscatter), pack_rgb9e5(beam), plant.light.zw);
    }
    instances[id.x] = plant;
}
