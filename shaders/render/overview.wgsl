// Builds the low-resolution overview map for reflections and bounced light: √albedo (rgb), and sky visibility (a) from
// the horizon angle in six directions.

#import render/heightfield
#import render/painted_colors
#import render/vegetation/canopy

const DIRECTIONS = 6;

@group(0) @binding(auto) var overview_out: texture_storage_2d<rgba8unorm, write>;

// Returns the slope from a point to the surface at a horizontal offset in metres.
fn slope_toward(start: vec3f, offset: vec2f) -> f32 {
    return (cell_height(start.xz + offset) - start.y) / length(offset);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(overview_out);
    if any(id.xy >= size) {
        return;
    }
    let texel = map_extent() / vec2f(size);
    let point = (floor((vec2f(id.xy) + 0.5) * texel / grid.cell) + 0.5) * grid.cell;
    let start = vec3f(point.x, cell_height(point), point.y);
    var sky_visibility = 0.0;
    for (var sector = 0; sector < DIRECTIONS; sector++) {
        let angle = 6.2831853 * (f32(sector) + 0.25) / f32(DIRECTIONS);
        let direction = vec2f(cos(angle), sin(angle));
        // The horizon is sampled at 2.5, 9 and 32 texels. The nearest sample is snapped to a cell's centre.
        let near = floor(2.5 * direction * texel / grid.cell + 0.5) * grid.cell;
        let horizon_slope = max(
            max(slope_toward(start, near), slope_toward(start, 9.0 * texel * direction)),
            max(slope_toward(start, 32.0 * texel * direction), 0.0),
        );
        // The fraction of a sector's solid angle that lies above its horizon is 1 − sin(elevation).
        sky_visibility += 1.0 - horizon_slope * inverseSqrt(1.0 + horizon_slope * horizon_slope);
    }
    let cover = painted_colors(weights_at(point, texel.x), point, texel.x);
    let crowns = canopy_at(point, texel.x);
    // The ground takes the mean of its types' two colours. The square root favours the crowns, which hide more ground
    // from the side than from above.
    let albedo = mix(0.5 * (cover.color + cover.tint), crowns.color, sqrt(crowns.cover));
    textureStore(overview_out, id.xy, vec4f(sqrt(albedo), sky_visibility / f32(DIRECTIONS)));
}
