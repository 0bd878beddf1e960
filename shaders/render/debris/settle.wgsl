// Sets each piece of debris on the ground as that is drawn, and computes its light and aerial perspective once for all
// of its pixels.

// These uniforms are bound as storage buffers, because Mesa 22 crashes on a kernel's fourth uniform buffer.
#stored daylight skylight shadow_transforms cloud_layer
#import gpu/rgb9e5
#import render/aerial_perspective
#import render/clouds/volume
#import render/debris/piece
#import render/outcrops
#import render/vegetation/canopy

@group(0) @binding(auto) var<storage, read_write> pieces: array<Piece>;
@group(0) @binding(auto) var<storage> piece_dispatch: vec4u;

// The height of a pyramid's flat top over a crag's origin, and its half width at the origin, in lengths of the crag.
// That pyramid holds each model of `src/debris/crags.rs`.
const CRAG_TOP = 0.35;
const CRAG_HALF_WIDTH = 0.5;
// How much narrower it is for each unit of height.
const CRAG_TAPER = 0.15;

// Returns the size at which a crag would touch the eye. It shrinks to that, so that the camera is never inside one.
fn size_that_reaches_eye(piece: Piece) -> f32 {
    let eye = (view.eye - piece.position) * piece_rotation(piece);
    let sideways = max(abs(eye.x), abs(eye.z)) + CRAG_TAPER * eye.y;
    return max(max(eye.y / CRAG_TOP, -eye.y), sideways / CRAG_HALF_WIDTH);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= piece_dispatch.w {
        return;
    }
    var piece = pieces[id.x];
    let map_pos = piece.position.xz;
    let mapped = MapPoint(map_pos, vec2f(1.0), 0.0);
    piece.position = standing_point(map_pos);
    piece.gradient = sample_slope(map_pos, FULL_DETAIL).gradient;
    let is_bedrock = piece.lean.x == 0.0;
    piece.lean = normal_from_gradient(select(piece.gradient, -view.bed_dip * DIP_DIRECTION, is_bedrock)).xz;
    if is_bedrock {
        piece.size = min(piece.size, size_that_reaches_eye(piece));
    }

    let top = piece.position + vec3f(0.0, 0.3 * piece.size, 0.0);
    let clear_beam = direct_light_at(top.y);
    let shadow = terrain_shadow_at(map_pos, ON_MAP).visibility;
    let lighting = lighting_at(mapped, clear_beam * cloud_transmittance(top), shadow);
    let aerial = aerial_perspective_at(top, clear_beam);
    var canopy = vec2f(0.0);
    if HAS_PLANTS {
        canopy = vec2f(canopy_at(map_pos, piece.size).cover, canopy_adaptation());
    }
    let dampness = sample_wetness(map_pos, FULL_DETAIL).dampness;
    piece.cover = pack4x8unorm(vec4f(unpack4x8unorm(piece.cover).x, dampness, canopy));
    piece.air = pack4x8unorm(vec4f(aerial.transmittance, lighting.sky_visibility));
    piece.inscatter = pack_rgb9e5(aerial.inscatter);
    piece.direct = pack_rgb9e5(lighting.direct);
    piece.bounce = pack_rgb9e5(lighting.bounce);
    pieces[id.x] = piece;
}
