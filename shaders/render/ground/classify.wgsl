// Writes the mask that tells visible ground, dry or wet, from everything else, and the wetness at each pixel.

#import render/flow
#import render/ground/pixel
#import render/hdr
#import render/surround

// The HDR target, with all that is opaque in it but the ground.
@group(0) @binding(auto) var radiance: texture_2d<f32>;

struct Classified {
    @location(0) wetness: vec4f,
    @builtin(frag_depth) mask: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(screen_triangle_corner(index), 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) clip: vec4f) -> Classified {
    let pixel = vec2i(clip.xy);
    if textureLoad(radiance, pixel, 0).a != GROUND_ALPHA {
        return Classified(vec4f(0.0), NOT_GROUND);
    }
    if !HAS_WATER {
        return Classified(vec4f(0.0), DRY_GROUND);
    }
    let ground = ground_pixel_at(pixel);
    let wet = wetness_at(ground.position.xz, map_point_at(ground.position.xz).map_pos, ground.footprint);
    return Classified(
        vec4f(wet.depth, wet.load, wet.stream, wet.dampness),
        select(DRY_GROUND, WET_GROUND, water_coverage(wet, ground.footprint) > 0.0),
    );
}
