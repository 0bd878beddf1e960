// The ground's procedural materials. Each is built from the same few pattern samples, at scales from pebbles to
// hillsides. Terrain types meet by height blending: the one that stands higher shows, so that stones poke through grass
// and snow fills cracks. A pattern is a tiling noise texture with a height, its slope, and a tone that lightens or
// darkens. The unnamed factors are chosen for looks.

#import gpu/srgb
#import render/rock
#import render/seasons
#import render/type_textures
#import render/vegetation/canopy

// The tile size of the pattern that stands for the crowns of a distant forest, in metres.
const CROWN_TILE = 200.0;
const DRY_ROUGHNESS = 0.45;
// The albedo of leaf litter.
const LITTER_COLOR = vec3f(0.085, 0.06, 0.028);

// The ground's material at a point.
struct MaterialSample {
    albedo: vec3f,
    normal: vec3f,
    // The ambient occlusion of the material's own hollows, where 1 is unoccluded.
    sky_visibility: f32,
    // The strength and the GGX roughness of the specular highlight when the material is dry.
    specular: f32,
    roughness: f32,
}

// Returns the height and slope of ripples that lie across the wind, `spacing` metres apart. The wind near the ground
// turns along a dune's flanks, so the ripples bend with its contours, and a slip face has none. The height is a plain
// sine, but the slope, which shades them, is skewed to be gentle to windward and steep in the lee.
fn wind_ripples(position: vec3f, gradient: vec2f, spacing: f32, footprint: f32) -> Pattern {
    let bend = pattern(GRAIN, position.xz, 70.0 * spacing, spacing);
    let phase = 6.2831853 * ((dot(position.xz, view.sand_drift) + 2.0 * position.y) / spacing + 2.2 * bend.height);
    let ridge = Pattern(sin(phase), (view.sand_drift + 2.0 * gradient) * (cos(phase) - 0.4 * cos(2.0 * phase)), 0.0);
    // They fade out as their spacing falls from six pixels to two, and noise leaves some patches smooth.
    let resolved = scaled_pattern(ridge, saturate(0.25 * spacing / footprint - 0.5));
    let exposure = smoothstep(-0.3, -0.1, dot(gradient, view.sand_drift));
    return scaled_pattern(resolved, exposure * saturate(0.8 + 1.5 * bend.tone));
}

// Height blending: returns each type's weight once the heights of the materials count. A type scores its weight plus
// its height, and shows if it is within `blur` of the best score. The height counts less under a weight of 0.25, so
// that an absent type cannot win.
fn height_blend(weights: mat3x4f, heights: mat3x4f, blur: f32) -> mat3x4f {
    let first = weights[0] + heights[0] * min(4.0 * weights[0], vec4f(1.0));
    let middle = weights[1] + heights[1] * min(4.0 * weights[1], vec4f(1.0));
    let last = weights[2] + heights[2] * min(4.0 * weights[2], vec4f(1.0));
    let highest = max(max(first, middle), last);
    let threshold = vec4f(max(max(highest.x, highest.y), max(highest.z, highest.w)) - blur);
    let fractions = mat3x4f(
        (max(first, threshold) - threshold) * weights[0],
        (max(middle, threshold) - threshold) * weights[1],
        (max(last, threshold) - threshold) * weights[2],
    );
    return normalize_weights(fractions + 1e-4 * weights);
}

// The tile sizes of the ground's noise, in metres. They are unrelated, so that their repeats do not align.
const MACRO_TILE = FOLD_TILE;
const BROAD_TILE = 167.0;
const NEAR_TILE = 19.0;
const BOULDER_TILE = 26.0;
const LEAF_TILE = 1.1;
const FINE_TILE = 2.1;
const PEBBLE_TILE = 2.9;
const GRAIN_TILE = 0.47;
// The width of the height blend: at arm's length, from near and from afar.
const CLOSE_BLEND_WIDTH = 0.05;
const NEAR_BLEND_WIDTH = 0.18;
const FAR_BLEND_WIDTH = 0.7;
// The wavelengths of megaripples and of wind ripples in sand and snow, in metres.
const MEGARIPPLE_SPACING = 1.7;
const RIPPLE_SPACING = 0.25;
// No material is brighter than this.
const MAX_ALBEDO = 0.8;

// Lays the artist's textures over a procedural material. `normal` is the smooth ground's, and `tone` varies the
// textures' brightness over many tiles.
fn with_textures(material: MaterialSample, textured: TexturedGround, normal: vec3f, tone: f32) -> MaterialSample {
    let rest = 1.0 - textured.share;
    let roughness = textured.sum.roughness / max(textured.share, 1e-6);
    return MaterialSample(
        rest * material.albedo + tone * textured.sum.albedo,
        bumped(normalize(mix(material.normal, normal, textured.share)), textured.sum.slope),
        rest * material.sky_visibility + textured.sum.sky_visibility,
        // The highlight has no masking term, so that of a rough texture is weakened in its place.
        mix(material.specular, mix(1.5, 0.1, roughness), textured.share),
        mix(material.roughness, max(roughness * roughness, 0.05), textured.share),
    );
}

// Lays the drape, with premultiplied alpha, over a material whose plain colours have this luminance. Where a texel of
// the drape spans many pixels, the material's light and dark and its bumps still show.
fn with_drape(
    material: MaterialSample,
    plain_luminance: f32,
    drape: vec4f,
    normal: vec3f,
    footprint: f32,
) -> MaterialSample {
    let texel = palette.drape_extent.x / f32(textureDimensions(drape_image).x);
    let detail = 0.7 * (1.0 - smoothstep(0.05, 0.6, footprint / texel));
    let tone = luminance_of(material.albedo) / max(plain_luminance, 1e-3);
    var draped = material;
    draped.albedo = (1.0 - drape.a) * material.albedo + drape.rgb * mix(1.0, tone, detail);
    draped.normal = normalize(mix(material.normal, normal, drape.a * (1.0 - detail)));
    return draped;
}

// Paints a forest that is too distant for geometry as crowns. The ground in their gaps is mostly in shadow.
fn with_far_forest(material: MaterialSample, forest: CanopySample, crowns: Pattern) -> MaterialSample {
    let gaps = 1.0 - forest.far_cover;
    let canopy = saturate(forest.far_cover * (1.0 + 1.5 * gaps * crowns.height));
    let shaded = material.albedo * mix(0.12, 1.0, gaps * gaps * gaps);
    var painted = material;
    painted.albedo = mix(shaded, forest.color * exp(0.8 * crowns.height + 0.25 * crowns.tone), canopy);
    painted.normal = bumped(material.normal, canopy * 0.9 * vec3f(crowns.slope.x, 0.0, crowns.slope.y));
    return painted;
}

// Evaluates the ground's material at a world position. `map_pos` is the point of the map shown there, `gradient` is the
// ground's, `brink_slope` is as `brink_slope_at` gives it, and `footprint` is the pixel's width in metres.
fn material_at(
    position: vec3f,
    map_pos: vec2f,
    gradient: vec2f,
    brink_slope: f32,
    footprint: f32,
    forest: CanopySample,
) -> MaterialSample {
    let world_pos = position.xz;
    let normal = normal_from_gradient(gradient);
    let macro_noise = pattern(GRAIN, world_pos, MACRO_TILE, footprint);
    let broad_noise = pattern(GRAIN, world_pos + 14.0 * macro_noise.height, BROAD_TILE, footprint);
    let near_noise = anisotropic_pattern(GRAIN, world_pos + 1.5 * broad_noise.height, NEAR_TILE, footprint);
    // Painted boulders are flat from near, so they give way to the debris there, and at low detail everywhere.
    var boulders = Pattern();
    if IS_DETAILED || !HAS_DEBRIS {
        boulders = scaled_pattern(
            pattern(STONES, world_pos + 1.5 * broad_noise.height, BOULDER_TILE, footprint),
            select(1.0, mix(0.15, 1.0, smoothstep(0.04, 0.25, footprint)), HAS_DEBRIS),
        );
    }
    let crowns = pattern(STONES, world_pos, CROWN_TILE, footprint);
    var fine_noise = Pattern();
    var pebbles = Pattern();
    var leaves = Pattern();
    if IS_DETAILED && HAS_PLANTS {
        leaves = pattern(STONES, world_pos + 0.03 * near_noise.slope, LEAF_TILE, footprint);
    }
    if IS_DETAILED {
        fine_noise = anisotropic_pattern(GRAIN, world_pos, FINE_TILE, footprint);
        pebbles = anisotropic_pattern(STONES, world_pos, PEBBLE_TILE, footprint);
    }
    let rock = rock_at(position, normal, footprint);
    let beds = strata(bed_level(position, macro_noise.height) + 0.15 * view.strata_thickness * rock.height, footprint);
    // Beds show on steep faces. On gentler rock they would ring each hill like its contours.
    let bed_exposure = saturate(0.9 + macro_noise.tone) * (1.0 - smoothstep(0.68, 0.9, normal.y));
    let banding = beds.banding * bed_exposure;

    // `ledge` is positive where the rock pattern steepens the slope, and negative where it levels it. So rock shows
    // first on the steep parts, and snow lies on the ledges.
    let ledge = dot(rock.slope, vec3f(0.0, 1.0, 0.0) - normal * normal.y);
    // Each "earth" vector has rock, scree, soil and grass in its components, and each "drift" vector sand and snow.
    let earth_heights = vec4f(
        0.16 * rock.height + 0.12 * ledge + 0.15 * banding,
        0.12 * boulders.height + 0.15 * pebbles.height,
        0.1 * near_noise.tone + 0.12 * pebbles.height - 0.05,
        0.2 * near_noise.height + 0.2 * fine_noise.height,
    );
    let drift_heights = vec4f(0.1 * near_noise.tone, 0.12 * near_noise.height, 0.0, 0.0);
    let edge_noise =
        0.3 * height_and_tone(broad_noise) + 0.14 * height_and_tone(near_noise).yx + 0.1 * height_and_tone(fine_noise);
    // The 12 terrain types are four to a column. Each takes its material's height, plus noise that makes its edges
    // ragged.
    let heights = mat3x4f(
        earth_heights * palette.earth_materials[0] + drift_heights * palette.drift_materials[0]
            + vec4f(edge_noise, -edge_noise),
        earth_heights * palette.earth_materials[1] + drift_heights * palette.drift_materials[1]
            + vec4f(-edge_noise.y, edge_noise.x, edge_noise.y, -edge_noise.x),
        earth_heights * palette.earth_materials[2] + drift_heights * palette.drift_materials[2]
            + vec4f(edge_noise.yx, -edge_noise.yx),
    );
    let near_blur = mix(CLOSE_BLEND_WIDTH, NEAR_BLEND_WIDTH, select(1.0, saturate(8.0 * footprint), IS_DETAILED));
    let blur = mix(near_blur, FAR_BLEND_WIDTH, saturate(0.5 * footprint / grid.cell.x));
    let ruled = weights_at(map_pos + 0.9 * min(grid.cell, vec2f(12.0)) * broad_noise.slope * normal.y, footprint);
    let weights = height_blend(without_hanging_turf(ruled, brink_slope), heights, blur);
    var earth = blend_types(palette.earth_materials, weights);
    let drift = blend_types(palette.drift_materials, weights).xy;
    let draped = drape_opacity(weights);
    // Noise that is projected from above would run down a cliff in streaks.
    let level = smoothstep(0.45, 0.8, normal.y);
    let ramp_noise = mix(rock.tone, broad_noise.tone + 0.7 * near_noise.tone + 0.4 * fine_noise.tone, level);
    let packed_weights = pack_weights(weights);
    let cover = ramped_colors(type_colors(weights), packed_weights, map_pos, footprint, ramp_noise);
    let plain_luminance = luminance_of(0.5 * (cover.color + cover.tint));
    let grassy = earth[GRASS];
    // Turf that is redder than it is green is thin, so up to half of its material becomes scree.
    let stony = 0.5 * earth[GRASS] * saturate(4.0 * (cover.color.r / max(cover.color.g, 1e-3) - 1.0))
        * saturate(0.7 + 2.0 * near_noise.height);
    earth += vec4f(0.0, stony, 0.0, -stony);

    var rippled = Pattern();
    if IS_DETAILED {
        let megaripples = scaled_pattern(wind_ripples(position, gradient, MEGARIPPLE_SPACING, footprint), 0.4);
        rippled = add_patterns(megaripples, wind_ripples(position, gradient, RIPPLE_SPACING, footprint));
    }
    let mottle = 0.9 * macro_noise.tone + 0.6 * broad_noise.tone + 0.4 * near_noise.tone;
    let scattered_boulders = scaled_pattern(boulders, saturate(0.6 + 1.5 * broad_noise.tone));
    // From afar, the same pattern stands for tussocks and low shrubs, which grow in patches.
    let tussocks = scaled_pattern(boulders, smoothstep(-0.3, 0.3, broad_noise.height + 0.5 * near_noise.tone));
    let rubble = add_patterns(add_patterns(scattered_boulders, pebbles), scaled_pattern(crowns, 0.3));
    // `tinted` blends each type's colour toward its second colour, and `tone` then scales the brightness.
    let tinted = dot(
        earth,
        vec4f(
            1.3 * banding + 0.3 * macro_noise.tone,
            mottle + 0.3 * rubble.tone,
            mottle,
            mottle + 0.3 * fine_noise.tone,
        ),
    ) + (1.0 - dot(earth, vec4f(1.0))) * mottle;
    let tones = vec4f(
        0.5 * rock.tone + 0.3 * rock.height + 0.2 * level * fine_noise.tone - 0.15,
        0.25 * rubble.tone + 0.45 * rubble.height + 0.2 * broad_noise.height,
        0.25 * (near_noise.height + fine_noise.tone + broad_noise.height) + 0.15 * pebbles.height,
        0.35 * broad_noise.height + 0.3 * broad_noise.tone + 0.45 * near_noise.height + 0.5 * fine_noise.height
            + 0.25 * macro_noise.height - 0.4 * tussocks.height - 0.13,
    );
    // Where single blades of grass are drawn, the ground between them lies in their shade.
    let shaded = 1.0 - 0.3 * cover.grass * (1.0 - smoothstep(0.02, 0.2, footprint));
    let tone = exp(
        dot(earth, tones)
            + dot(
                drift,
                vec2f(
                    0.09 * (rippled.height + broad_noise.height) + 0.14 * near_noise.tone + 0.16 * fine_noise.tone,
                    0.07 * (fine_noise.height + near_noise.height + broad_noise.height) - 0.05,
                ),
            ),
    );
    var bare = mix(cover.color, cover.tint, smoothstep(-0.7, 0.8, tinted)) * tone * shaded;
    if IS_DETAILED {
        // At arm's length, sand and soil have single grains, and turf has its thatch.
        let grains = pattern(STONES, world_pos, GRAIN_TILE, footprint);
        let graininess = 0.1 * drift[SAND] + dot(earth, vec4f(0.0, 0.35, 0.35, 0.35));
        bare *= exp(graininess * (grains.tone + grains.height));
        bare *= exp(earth[ROCK] * rock_stains(position, normal, broad_noise.height + 0.4 * rock.tone, footprint));
    }
    bare = min(bare, vec3f(MAX_ALBEDO));
    if HAS_SEASONS {
        bare = withered_color(bare, grassy * grass_withering(position.y, saturate(forest.overhead + 0.2 - mottle)));
    }
    // Bump mapping: each material's slope, weighted by its share. The columns are rock, scree, soil and grass, and then
    // sand and snow.
    let slope = mat4x2f(
        0.3 * level * fine_noise.slope,
        0.8 * rubble.slope,
        0.25 * (near_noise.slope + fine_noise.slope + pebbles.slope),
        0.3 * (broad_noise.slope + near_noise.slope) + 0.4 * fine_noise.slope + 0.45 * tussocks.slope,
    ) * earth
        + mat2x2f(
            0.15 * rippled.slope + 0.07 * (near_noise.slope + fine_noise.slope),
            0.22 * (broad_noise.slope + near_noise.slope) + 0.15 * fine_noise.slope + 0.03 * rippled.slope,
        ) * drift;
    let bump = vec3f(slope.x, 0.0, slope.y)
        + (earth[ROCK] + 0.4 * drift[SNOW] * (1.0 - normal.y))
        * (0.9 * rock.slope + vec3f(0.0, 0.8 * (beds.ledge_slope * bed_exposure), 0.0));
    // Occlusion in the hollows is all that shows a material's relief in the shade.
    let hollows = vec4f(0.45 * rock.height, 0.35 * rubble.height, 0.35 * (pebbles.height + fine_noise.height), 0.0);
    let drift_hollows = vec2f(0.12, 0.04) * rippled.height + vec2f(0.12, 0.25) * (fine_noise.height - 0.3)
        + vec2f(0.0, 0.3) * near_noise.height;
    var ground = MaterialSample(
        bare,
        bumped(normal, bump),
        saturate(1.0 + dot(earth, hollows) + dot(drift, drift_hollows)),
        0.5 * drift[SNOW] + 0.03 * drift[SAND] + 0.1 * earth[ROCK],
        DRY_ROUGHNESS,
    );
    // Leaf litter covers the ground under trees, with a noisy edge, except where snow lies.
    let litter_edge = 0.7 * near_noise.height + 0.4 * leaves.tone + 0.3 * fine_noise.height - 0.1;
    var litter = 0.85 * (1.0 - drift[SNOW]) * smoothstep(0.3, 0.9, forest.overhead + litter_edge);
    let litter_tone = 0.5 * fine_noise.tone + 0.4 * leaves.height + vec3f(0.6, 0.5, 0.3) * leaves.tone;
    if HAS_TEXTURES {
        let textured = textures_at(packed_weights, position, map_pos, normal, footprint, ramp_noise);
        ground = with_textures(ground, textured, normal, exp(0.2 * mottle));
        litter *= 1.0 - textured.share;
    }
    if HAS_DRAPE {
        ground = with_drape(ground, plain_luminance, draped * drape_at(map_pos, footprint), normal, footprint);
    }
    ground.albedo = mix(ground.albedo, LITTER_COLOR * exp(litter_tone), litter);
    return with_far_forest(ground, forest, crowns);
}
