// The depth prepass of the ground and its water, which are one surface, so that shorelines cannot z-fight. Later passes
// shade each visible pixel of it once.

#import gpu/bfloat16
#import render/flow
#import render/patch

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) ledges: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let corner = patch_vertex(patches[instance], vec2u(index % (QUADS + 1u), index / (QUADS + 1u)));
    return Varyings(project(corner.position), corner.position, corner.ledges);
}

// Writes what `ground_pixel_at` unpacks. Derivatives are taken here, where they cannot cross a silhouette.
@fragment
fn fragment(in: Varyings) -> @location(0) vec2u {
    let footprint = view.footprint_scale * footprint_of(in.position);
    // An annotated picture has no ledges, so one number serves for either.
    var last = in.ledges;
    if IS_ANNOTATED {
        var bed = in.position.y;
        if HAS_WATER {
            bed -= max(wetness_at(in.position.xz, map_point_at(in.position.xz).map_pos, footprint).depth, 0.0);
        }
        last = length(vec2f(dpdx(bed), dpdy(bed)));
    }
    if IS_SUBMERGED && in.position.y > view.sea_level {
        discard;
    }
    return vec2u(bitcast<u32>(in.position.y), pack_bfloat16_pair(footprint, last));
}
