// Draws far plants as lit impostors: billboards textured with baked views of the model.

#import render/vegetation/foliage
#import render/vegetation/impostor

// The alpha test is under a half, because a distant mesh's enlarged leaf cards cover a little more than its true crown.
const IMPOSTOR_CUTOFF = 0.45;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // The position in the quad (xy), and the view's azimuth and elevation in steps between baked views (zw).
    @location(1) view_coords: vec4f,
    // `direct.a` is the sky visibility, and `bounce.a` is the estimated visibility of the direct light.
    @location(2) @interpolate(perspective, centroid) direct: vec4f,
    @location(3) @interpolate(perspective, centroid) bounce: vec4f,
    // The billboard's right axis (xyz) and the model's index (w).
    @location(4) @interpolate(flat) right: vec4f,
    // The axis toward the eye, as long as the plant's bounding radius (xyz), and the plant's width over its height (w).
    @location(5) @interpolate(flat) near: vec4f,
    @location(6) @interpolate(flat) tint: vec3f,
    @location(7) @interpolate(flat) inscatter: vec3f,
    @location(8) @interpolate(flat) dither_range: vec2f,
    @location(9) @interpolate(flat) season: u32,
    @location(10) @interpolate(flat) normal_bias: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let billboard = billboard_at(index, instance);
    let plant_lighting = plant_lighting_at(billboard.plant, billboard.position);
    let style = style_of(billboard.plant);
    return Varyings(
        billboard.clip,
        billboard.position,
        billboard.view_coords,
        vec4f(plant_lighting.lighting.direct, plant_lighting.lighting.sky_visibility),
        vec4f(plant_lighting.lighting.bounce, plant_lighting.estimated_visibility),
        vec4f(billboard.right, f32(style.model)),
        vec4f(billboard.near, billboard.width_ratio),
        style.tint * plant_lighting.aerial.transmittance,
        plant_lighting.aerial.inscatter,
        impostor_dither_range(billboard.plant),
        packed_season_of(billboard.plant),
        normal_bias_of(billboard.plant),
    );
}

// The blades across the top of a billboard of grass.
const BLADES = 15.0;

// Returns whether a point of a billboard of grass, from -1 to 1 each way, lies between its blades. They are too fine
// for a baked view, which would show a solid ball. Their lengths are chosen for looks.
fn is_between_blades(point: vec2f) -> bool {
    let fan = BLADES * point.x / (point.y + 1.4);
    let along_blade = (point.y + 1.0) / (1.1 + 1.4 * fract(0.618 * floor(fan)));
    return abs(2.0 * fract(fan) - 1.0) > 1.3 * (1.0 - along_blade);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    // The offset of 17 pixels keeps the dither between views independent of the shadows' dither.
    let texel = sample_impostor(in.view_coords, in.near.w, in.right.w, screen_dither(in.clip.xy + 17.0));
    let season = unpack_season(in.season);
    // Each plant has its own pattern of gaps, so that bare crowns thicken where they overlap.
    let gap_noise = fract(screen_dither(in.clip.xy + 5.0) + 977.0 * length(in.near.xyz));
    // The first three species are tussocks, flowers and turf. Heads of seed are not green, and are left whole.
    let species_index = u32(in.right.w + 0.5) / SPECIMENS;
    let is_blade = ((species_index == 0u) | (species_index == 2u)) & (texel.color.r < 0.93 * texel.color.g);
    let is_gap = is_leafless_gap(texel, season.leaves, gap_noise) | (is_blade & is_between_blades(in.view_coords.xy));
    if texel.color.a < IMPOSTOR_CUTOFF || is_gap || is_dithered_out(in.clip.xy + view.dither_offset, in.dither_range) {
        discard;
    }
    // `texel.shape` is the baked normal (xyz) and the depth toward the eye, in bounding radii (w).
    let near = normalize(in.near.xyz);
    let baked_normal = mat3x3f(in.right.xyz, cross(near, in.right.xyz), near) * texel.shape.xyz;
    let normal = normalize(baked_normal + 0.02 * near + in.normal_bias);
    let position = in.position + texel.shape.w * in.near.xyz;
    let sqrt_albedo = texel.color.rgb / texel.color.a;
    var albedo = sqrt_albedo * sqrt_albedo;
    var leafiness = leafiness_of(texel);
    if HAS_SEASONS {
        let leaf = mix(TWIG_COLOR, mix(albedo, albedo.g * season.recolor, season.recoloring), season.leaves);
        let snow = bough_snow(season.snow, normal) * mix(TWIG_COVERAGE, 1.0, season.leaves);
        albedo = mix(mix(albedo, leaf, leafiness), BOUGH_SNOW_COLOR, snow);
        leafiness *= season.leaves * (1.0 - snow);
    }
    let light =
        foliage_radiance(normal, position, max(leafiness, 0.4), Lighting(in.direct.rgb, in.direct.a, in.bounce.rgb));
    // The baked depth is coarse, so occluders within 6% of the bounding radius are ignored.
    let lit = object_shadow_at(
        position,
        0.06 * length(in.near.xyz),
        estimated_light_visibility(normal, in.bounce.a),
        in.clip.xy,
    );
    return object_texel(albedo * in.tint * (light.shaded + lit * light.direct) + in.inscatter);
}
