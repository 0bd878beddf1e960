// The ground and its water, as one surface: with nothing to overlap, shorelines cannot flicker.

#import render/annotate
#import render/firelight
#import render/flora/shade
#import render/materials
#import render/patch
#import render/vapour/volume
#import render/veil
#import render/water

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // The air changes slowly, so it is worked out at the vertices.
    @location(1) @interpolate(perspective, centroid) beam: vec3f,
    @location(2) @interpolate(perspective, centroid) glow: vec3f,
    @location(3) @interpolate(perspective, centroid) through: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let position = patch_vertex(patches[instance], vec2u(index % (QUADS + 1u), index / (QUADS + 1u)));
    let beam = beam_at(position.y);
    let veil = veil_at(position, beam);
    return Varyings(project(position), position, beam * unclouded(position), veil.glow, veil.through);
}

// Damp ground is darker, and shines.
fn shade_skin(skin: Skin, damp: f32, shine: f32, toward: vec3f, lighting: Lighting) -> vec3f {
    let diffuse = skin.albedo * (1.0 - 0.4 * damp) * illumination(skin.normal, Lighting(lighting.direct, lighting.open * skin.open, lighting.bounced));
    let sheen = glint(skin.normal, toward, mix(0.45, 0.25, shine)) * fresnel(0.5 * length(daylight.light - toward));
    return diffuse + max(skin.sheen, 0.6 * shine) * sheen * lighting.direct;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let footprint = footprint_of(in.position);
    let spot = spot_at(in.position.xz);
    let toward = normalize(in.position - view.eye);
    let slope = sample_map(slopes, spot.metres, footprint) * spot.flip.xyxy;
    var lighting = lighting_at(spot, in.beam, shadows_at(in.position.xz, spot.outside).x);
    if IS_SUBMERGED {
        lighting.direct *= caustics(in.position);
    }
    var wood = Wood();
    if HAS_PLANTS {
        wood = wood_at(spot, in.position, footprint);
        let lit = mix(1.0, lit_through_plants(in.position, 0.0, 1.0 - sqrt(wood.overhead), in.clip.xy), wood.drawn);
        let gloom = skylit(wood.overhead, eye_opening());
        lighting.direct *= lit + (1.0 - lit) * SCATTERED * gloom * (1.0 + wood.overhead);
        lighting.open *= gloom;
    }

    var wet = vec4f(0.0);
    if HAS_WATER {
        wet = wetness_at(in.position.xz, spot.metres, footprint);
    }
    let share = water_share(wet, footprint);
    let flow = flow_of(wet, slope);
    var ripples = Ripples();
    var seen = vec3f(0.0);
    if HAS_WATER && share > 0.0 {
        ripples = ripples_at(in.position.xz, flow, footprint);
        seen = share * to_bed(toward, ripples.normal, min(flow.depth, 12.0));
    }

    let skin = skin_at(in.position + seen, spot.metres + seen.xz * spot.flip, slope.xy, footprint, wood);
    var radiance = shade_skin(skin, max(wet.w, share), wet.w * wet.w * (1.0 - share), toward, lighting);
    if HAS_FIRE {
        let coals = smoothstep(0.1, 0.7, pattern(GRAIN, in.position.xz, max(37.0, 150.0 * footprint), footprint).w);
        let fire = burning_at(in.position.xz, footprint);
        radiance += skin.albedo * firelight(in.position.xz) + FLAME * (fire.x * fire.x * (0.3 + coals) + fire.y * coals * vec3f(0.5, 0.25, 0.1) * mix(0.3, 1.0, darkness()));
    }
    if HAS_WATER && share > 0.0 {
        let scenery = reflected(in.position, mirrored(toward, ripples), in.beam, footprint);
        radiance = mix(radiance, shade_water(toward, flow, ripples, radiance, scenery, lighting), share);
    }

    var color = display_through(Veil(in.glow, in.through), radiance);
    if IS_ANNOTATED {
        let height = in.position.y - max(wet.x, 0.0);
        let climb = length(vec2f(dpdx(height), dpdy(height)));
        color = select(color, annotated(color, spot.metres, upward(slope.xy), height, climb), spot.outside < 1e-3);
    }
    let shown = dithered(with_brush(color, in.position.xz, footprint), in.clip.xy);
    // Last, because no derivative may follow it.
    if IS_SUBMERGED && in.position.y > view.sea {
        discard;
    }
    return shown;
}
