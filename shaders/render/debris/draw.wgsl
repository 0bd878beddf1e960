// Draws one list of pieces. A generated stone takes the rock's pattern, and any piece may be mossy, wet or under snow.

#import gpu/rgb9e5
#import render/aerial_perspective
#import render/debris/mesh
#import render/rock
#import render/shadow_cascades
#import render/vegetation/canopy

override IS_STONE: bool = false;
// True for a stone that water has worn smooth.
override IS_WORN: bool = false;
// True for a crag.
override IS_BEDROCK: bool = false;

const MOSS_COLOR = vec3f(0.055, 0.085, 0.018);
const LICHEN_COLOR = vec3f(0.3, 0.3, 0.22);
const SNOW_COLOR = vec3f(0.75, 0.77, 0.8);
// The height in metres over which a piece is wet where it stands on soaked ground.
const SPLASH_HEIGHT = 0.12;

struct Varyings {
    @builtin(position) clip: vec4f,
    // The offset from the piece's position (xyz), and the height over the ground in lengths of the piece (w).
    @location(0) offset: vec4f,
    // The normal (xyz), and a factor on the ambient light (w).
    @location(1) normal: vec4f,
    @location(2) uv: vec3f,
    @location(3) color: vec3f,
    // The piece's position (xyz) and its size (w).
    @location(4) @interpolate(flat) place: vec4f,
    // The piece's `color`, `cover` and `air`.
    @location(5) @interpolate(flat) bytes: vec3u,
    // Its `inscatter`, `direct` and `bounce`.
    @location(6) @interpolate(flat) light: vec3u,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let corner = piece_vertex(index, instance);
    let piece = corner.piece;
    let ground_normal = normal_from_gradient(piece.gradient);
    let normal = piece_rotation(piece) * corner.model.normal;
    let height = dot(corner.offset, ground_normal) / max(piece.size, 1e-6);
    // A face of a crag that looks along the cliff or into it sees less of the sky.
    let facing = select(1.0, 0.72 + 0.4 * dot(normal, ground_normal), IS_BEDROCK);
    return Varyings(
        corner.clip,
        vec4f(corner.offset, height),
        vec4f(normal, facing),
        vec3f(corner.model.u, corner.model.v, corner.model.layer),
        corner.model.color,
        vec4f(piece.position, piece.size),
        vec3u(piece.color, piece.cover, piece.air),
        vec3u(piece.inscatter, piece.direct, piece.bounce),
    );
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let texel = sample_debris_atlas(in.uv);
    let position = in.place.xyz + in.offset.xyz;
    let size = in.place.w;
    let footprint = view.footprint_scale * footprint_of(in.offset.xyz);
    if IS_TEXTURED && texel.a < 0.5 {
        discard;
    }
    var normal = normalize(in.normal.xyz);
    // A leaf is seen from both sides.
    normal *= select(1.0, -1.0, !IS_STONE && dot(normal, normalize(view.eye - position)) < -0.3);
    let sqrt_albedo = texel.rgb / texel.a;
    let own = unpack4x8unorm(in.bytes.x);
    let cover = unpack4x8unorm(in.bytes.y);
    var albedo = in.color * sqrt_albedo * sqrt_albedo * 2.0 * own.rgb * own.rgb;

    // Each piece has its own part of the patterns.
    let local = in.offset.xyz + 37.0 * fract(in.place.xzx);
    let blend = triplanar_blend(normal);
    var grain = add_triplanar_octave(TriplanarSample(), GRAIN, local, blend, 2.3, footprint);
    if IS_DETAILED {
        grain = add_triplanar_octave(grain, GRAIN, local, 0.8 * blend, 0.41, footprint);
    }
    if IS_BEDROCK {
        // A crag has the patterns of the cliff around it, and less of their relief, as its own facets show.
        let rock = rock_at(position, normal, footprint);
        let fold = pattern(GRAIN, position.xz, FOLD_TILE, footprint).height;
        let beds = strata(bed_level(position, fold) + 0.15 * view.strata_thickness * rock.height, footprint);
        let steep = 1.0 - smoothstep(0.68, 0.9, normal.y);
        let stains = rock_stains(position, normal, 0.6 * rock.tone, footprint);
        let tone = 0.5 * rock.tone + 0.3 * rock.height + 0.2 * grain.tone + 0.45 * steep * beds.banding - 0.15;
        albedo *= exp(tone + stains);
        normal = bumped(normal, 0.8 * rock.slope + vec3f(0.0, 0.7 * steep * beds.ledge_slope, 0.0));
    } else if IS_STONE {
        var crags = grain;
        if IS_DETAILED {
            crags = add_triplanar_octave(TriplanarSample(), CRAGS, local, blend, 1.5 + 2.0 * size, footprint);
        }
        let relief = select(1.0, 0.25, IS_WORN);
        normal = bumped(normal, relief * (0.6 * crags.slope + 0.25 * grain.slope));
        albedo *= exp(relief * (0.35 * crags.tone + 0.2 * crags.height) + 0.35 * grain.tone);
        let lichen = smoothstep(0.2, 0.4, grain.height + 0.5 * grain.tone) * smoothstep(0.5, 2.0, size);
        albedo = mix(albedo, min(LICHEN_COLOR, 2.5 * albedo), 0.45 * relief * lichen * saturate(normal.y + 0.5));
    }
    var moss = smoothstep(0.75, 1.0, own.a + 0.45 * normal.y + 0.6 * grain.height) * saturate(8.0 * own.a);
    if IS_BEDROCK {
        moss *= smoothstep(0.5, 0.8, normal.y);
    }
    albedo = mix(albedo, MOSS_COLOR * exp(0.8 * grain.tone), moss);
    let wet = cover.y * (1.0 - smoothstep(0.5, 1.0, size * in.offset.w / SPLASH_HEIGHT));
    albedo *= 1.0 - 0.45 * wet;
    albedo = mix(albedo, SNOW_COLOR, smoothstep(1.05, 1.25, 0.8 * cover.x + 0.8 * normal.y + 0.2 * grain.height));

    let air = unpack4x8unorm(in.bytes.z);
    let sky_factor = canopy_sky_factor(cover.z, cover.w);
    // The ground hides the sky from the foot of a stone.
    let foot = select(0.25, 0.12, IS_BEDROCK);
    let openness = in.normal.w * select(1.0, mix(0.45, 1.0, smoothstep(0.0, foot, in.offset.w)), IS_STONE);
    let lit = object_shadow_at(position, 0.04 * min(size, 3.0), 1.0 - sqrt(cover.z), in.clip.xy);
    let scattered = LEAF_SCATTER * sky_factor * (1.0 + cover.z) * f32(HAS_PLANTS) * saturate(4.0 * cover.z);
    var direct = unpack_rgb9e5(in.light.y) * (lit + (1.0 - lit) * scattered);
    if IS_SUBMERGED {
        direct *= caustics(position);
    }
    let lighting = Lighting(direct, air.a * sky_factor * openness, unpack_rgb9e5(in.light.z) * openness);
    let view_dir = normalize(position - view.eye);
    let highlight = mix(0.1, 0.8, wet) * specular_GGX(normal, view_dir, mix(0.45, 0.2, wet))
        * F_Schlick(0.5 * length(daylight.to_light - view_dir));
    let radiance = albedo * irradiance(normal, lighting) + highlight * direct;
    return object_texel(radiance * air.rgb + unpack_rgb9e5(in.light.x));
}
