// The ground and its water, as one surface: with nothing to overlap, shorelines cannot flicker.

#import render/maps
#import render/patch
#import render/strata
#import render/water

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let position = patch_vertex(patches[instance], vec2u(index % (QUADS + 1u), index / (QUADS + 1u)));
    return Varyings(project(position), position);
}

// Four taps round off the corners that the grid would put in a river.
fn smooth_wetness(metres: vec2f) -> vec4f {
    let reach = 0.3 * grid.cell;
    let across = vec2f(reach.x, -reach.y);
    let diagonal = sample_map(wetness, metres + reach) + sample_map(wetness, metres - reach);
    return 0.25 * (diagonal + sample_map(wetness, metres + across) + sample_map(wetness, metres - across));
}

fn shade_ground(position: vec3f, gradient: vec2f, damp: f32, open: vec2f, footprint: f32) -> vec3f {
    // Height shifts the noise, so that it does not smear down cliffs.
    let detail = detail_noise(position.xz + 0.25 * position.y, footprint);
    let size = log2(grid.cell.x);
    let patchy = octave(position.xz, size + 2.0).x + octave(position.xz, size + 3.7).x;
    let fray = octave(position.xz, size - 1.0) * saturate(grid.cell.x / footprint - 1.0);
    let cover = cover_at(position.xz + 0.25 * grid.cell * fray.yz, 0.9 * vec2f(detail.x, detail.y));

    var albedo = mix(cover.color, cover.tint, smoothstep(-0.7, 1.0, 0.6 * patchy + 0.5 * detail.x));
    // A type with one colour stays plain, so that bare clay shows only the ground's own shape.
    let mottled = saturate(60.0 * distance(cover.color, cover.tint));
    albedo *= 1.0 + (0.14 * mottled + 0.25 * cover.rockiness + 0.3 * cover.trees) * detail.x;
    albedo *= 1.0 + 0.25 * cover.rockiness * cover.rockiness * strata(position + 4.0 * footprint * detail.x, footprint);
    albedo *= (1.0 - 0.25 * damp) * (1.0 - 0.4 * cover.trees);
    // Where single blades show, the ground between them lies in their shade.
    albedo *= 1.0 - 0.4 * cover.grass * (1.0 - smoothstep(0.02, 0.2, footprint));

    let bumpy = gradient + detail.yz * (0.12 * mottled + 0.55 * cover.rockiness + 0.3 * cover.trees);
    return albedo * illumination(normalize(vec3f(-bumpy.x, 1.0, -bumpy.y)), open);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let metres = in.position.xz;
    let footprint = max(sqrt(length(dpdx(in.position)) * length(dpdy(in.position))), 1e-6);
    let slope = sample_map(slopes, metres);
    let wet = smooth_wetness(metres);
    let open = sample_map(light, metres).xy;
    var radiance = shade_ground(in.position, slope.xy, wet.w, open, footprint);

    let body = smoothstep(0.0, min(0.008 * grid.cell.x, 0.25), wet.x);
    // From afar a stream fades in softly, and from near it has banks.
    let softness = mix(0.015, 0.13, saturate(6.0 * footprint / grid.cell.x));
    let stream = smoothstep(0.27 - softness, 0.27 + softness, wet.z);
    if max(body, stream) > 0.0 {
        // A stream is drawn as deep as its own narrow channel would be.
        let flow = Flow(max(wet.x, 0.0) + smoothstep(0.1, 0.5, wet.z) * min(0.05 * grid.cell.x, 0.8), wet.y, slope.zw, slope.xy);
        radiance = mix(radiance, shade_water(in.position, flow, radiance, open, footprint), max(body, stream));
    }

    let off_ring = abs(distance(metres, view.ring.xy) - view.ring.z) / footprint;
    let ring = select(0.0, 1.0 - smoothstep(0.8, 2.0, off_ring), view.ring.z > 0.0);
    return mix(display_at(in.position, radiance), vec4f(1.0, 0.8, 0.25, 1.0), ring);
}
