// Writes the mask that tells visible ground, dry or wet, from everything else, and the wetness at each pixel.

#import render/flow
#import render/ground/pixel
#import render/hdr
#import render/horizon
#import render/waves

// The HDR target, with all that is opaque in it but the ground.
@group(0) @binding(auto) var radiance: texture_2d<f32>;

struct Classified {
    @location(0) wetness: vec4f,
    @builtin(frag_depth) mask: f32,
}

// Corrects the water of a patch of the horizon for its blending. The sea finds its new coast, and a lake that would be
// tilted dries up. At low detail the mesh's height stands for the blend, so water is only taken away.
fn beyond_map(wet: Wetness, position: vec3f, mapped: MapPoint) -> Wetness {
    if !IS_DETAILED {
        // A tenth of a cell allows for the nearest cell's error, and past that the water dries up quickly.
        let rise = max(position.y - cell_height(mapped.map_pos) - 0.1 * grid.cell.x, 0.0);
        return Wetness(wet.depth - 8.0 * rise, wet.load, wet.stream, wet.dampness);
    }
    let blended = horizon_land_at(position.xz, mapped.outside);
    let own = bilinear_heights(mapped.map_pos);
    let lift = abs(max(blended.x, blended.y) - max(own.x, own.y));
    let inland = select(wet.depth - 2.0 * lift, 0.0, own.x < view.horizon_sea_level);
    return Wetness(select(inland, blended.y - blended.x, blended.y > blended.x), wet.load, wet.stream, wet.dampness);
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
    let mapped = map_point_at(ground.position.xz);
    var wet = wetness_at(ground.position.xz, mapped.map_pos, ground.footprint);
    if HAS_HORIZON && mapped.outside > 0.0 {
        wet = beyond_map(wet, ground.position, mapped);
    }
    if HAS_WAVES && IS_DETAILED {
        wet = with_swash(wet, ground.position, mapped, ground.footprint);
    }
    return Classified(
        vec4f(wet.depth, wet.load, wet.stream, wet.dampness),
        select(DRY_GROUND, WET_GROUND, water_coverage(wet, ground.footprint) > 0.0),
    );
}
