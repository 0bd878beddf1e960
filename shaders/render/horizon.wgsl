// The height and the water of the land beyond the map, where its patches blend into each other.

#import render/heightfield
#import render/surround

// Two nodes blend over this range of the way between them, as in `src/terrain/horizon.rs`.
const HORIZON_OVERLAP = vec2f(0.25, 0.75);

// Returns the ground's height and the water level that a patch blends. At low detail they are the nearest cell's.
fn blended_heights(map_pos: vec2f) -> vec2f {
    if IS_DETAILED {
        return bilinear_heights(map_pos);
    }
    return heights_at(vec2i(floor(map_pos / grid.cell)));
}

// Returns the height of the land with its lakes and rivers (x), and the level of the sea (y), beyond the map. The two
// blend apart, so that the sea stays level up to a new coast. Without a sea its level is far below the land.
fn horizon_land_at(world_pos: vec2f, outside: f32) -> vec2f {
    let place = horizon_place(world_pos, outside);
    let blend = smoothstep(HORIZON_OVERLAP.xx, HORIZON_OVERLAP.yy, fract(place));
    var sum = vec2f(0.0);
    for (var index = 0; index < 4; index++) {
        let corner = vec2f(vec2i(index % 2, index / 2));
        let weights = mix(1.0 - blend, blend, corner);
        if weights.x * weights.y > 0.0 {
            let both = blended_heights(horizon_point(floor(place) + corner, place, outside).map_pos);
            let is_sea = both.x < view.horizon_sea_level && both.y > both.x;
            let land = vec2f(max(both.x, both.y), min(view.horizon_sea_level, both.x));
            sum += weights.x * weights.y * select(land, both, is_sea);
        }
    }
    return sum;
}

// Returns how far blending raises the surface at a world position over that of the point of the map shown there.
fn horizon_lift(world_pos: vec2f, mapped: MapPoint) -> f32 {
    if !HAS_HORIZON || mapped.outside == 0.0 {
        return 0.0;
    }
    let blended = horizon_land_at(world_pos, mapped.outside);
    let own = blended_heights(mapped.map_pos);
    return max(blended.x, blended.y) - max(own.x, own.y);
}
