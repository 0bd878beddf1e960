// The land at a glance, for reflections and bounced light: the root of its colour, and its share of the sky.

#import render/cover
#import render/flora/canopy
#import render/relief

const DIRECTIONS = 6;

@group(0) @binding(auto) var glance: texture_storage_2d<rgba8unorm, write>;

fn rise_toward(start: vec3f, offset: vec2f) -> f32 {
    return (cell_height(start.xz + offset) - start.y) / length(offset);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(glance);
    if any(id.xy >= size) {
        return;
    }
    let texel = map_extent() / vec2f(size);
    let point = (floor((vec2f(id.xy) + 0.5) * texel / grid.cell) + 0.5) * grid.cell;
    let start = vec3f(point.x, cell_height(point), point.y);
    var open = 0.0;
    for (var turn = 0; turn < DIRECTIONS; turn++) {
        let angle = 6.2831853 * (f32(turn) + 0.25) / f32(DIRECTIONS);
        let way = vec2f(cos(angle), sin(angle));
        let near = floor(2.5 * way * texel / grid.cell + 0.5) * grid.cell;
        let rise = max(max(rise_toward(start, near), rise_toward(start, 9.0 * texel * way)), max(rise_toward(start, 32.0 * texel * way), 0.0));
        open += 1.0 - rise * inverseSqrt(1.0 + rise * rise);
    }
    let cover = cover_of(weights_at(point, texel.x));
    let crowns = canopy_at(point, texel.x);
    let albedo = mix(0.5 * (cover.color + cover.tint), crowns.rgb, sqrt(crowns.a));
    textureStore(glance, id.xy, vec4f(sqrt(albedo), open / f32(DIRECTIONS)));
}
