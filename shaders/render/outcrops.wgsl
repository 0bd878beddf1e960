// Displaces dry rock, for relief finer than the grid: buttresses, and near the eye ledges. Rock only moves into the
// hill, so a camera over the smooth surface is never buried.

#import render/heightfield
#import render/ledges
#import render/surround
#import render/terrain_types

// The amplitudes of the two octaves of displacement, in metres.
const COARSE_OUTCROP_DEPTH = 9.0;
const FINE_OUTCROP_DEPTH = 3.0;
// The slopes over which ledges appear.
const LEDGE_SLOPES = vec2f(0.45, 0.9);
// The mesh has no ledge that is narrower on the map than this many filter widths.
const MIN_LEDGE_BLURS = 13.0;

struct Outcrop {
    // The metres by which the surface is lowered.
    depth: f32,
    // The strength of the ledges, from 0 to 1.
    ledges: f32,
    // The map offset that leads one metre up the slope.
    uphill: vec2f,
    // The width in metres that the relief is filtered over. It depends on distance and not on the mesh, so that
    // neighbouring patches of the mesh agree.
    blur: f32,
}

// Returns the relief under a world position. `mapped` is the point of the map that is shown there.
fn outcrop_at(world_pos: vec2f, mapped: MapPoint) -> Outcrop {
    if !IS_DETAILED || IS_ANNOTATED {
        return Outcrop();
    }
    let map_pos = mapped.map_pos;
    // Cells under 8 m wide get less displacement.
    let rock = smoothstep(0.3, 0.9, blend_types(palette.earth_materials, weights_at(map_pos, FULL_DETAIL))[ROCK])
        * (1.0 - sample_wetness(map_pos, FULL_DETAIL).dampness) * min(grid.cell.x / 8.0, 1.0);
    if rock == 0.0 {
        return Outcrop();
    }
    let blur = max(0.004 * length(vec3f(world_pos - view.eye.xz, view.lod_height)), 0.1);
    // The tile sizes, 229 m and 31 m, are those of two octaves of the rock's texture, so that shape and shading agree.
    // Their finest cracks are filtered out, as displacement would draw those out into spikes. Their peaks, above about
    // 0.6, stay at the smooth surface.
    let hollow = COARSE_OUTCROP_DEPTH * (0.6 - pattern(CRAGS, world_pos, 229.0, max(blur, 2.0)).height)
        + FINE_OUTCROP_DEPTH * (0.6 - pattern(CRAGS, world_pos, 31.0, max(blur, 0.8)).height);

    let east = vec2f(grid.cell.x, 0.0);
    let south = vec2f(0.0, grid.cell.y);
    let rises = vec2f(
        bilinear_height(map_pos + east) - bilinear_height(map_pos - east),
        bilinear_height(map_pos + south) - bilinear_height(map_pos - south),
    );
    let gradient = 0.5 * rises / grid.cell * mapped.flip;
    let ledges = rock * smoothstep(LEDGE_SLOPES.x, LEDGE_SLOPES.y, length(gradient));
    // The cut side of a block of land stays flat.
    let inset = select(min(map_pos, map_extent() - map_pos) / grid.cell - 0.5, vec2f(3.0), HAS_HORIZON);
    let uphill = gradient / max(dot(gradient, gradient), 0.2) * saturate(0.33 * min(inset.x, inset.y));
    return Outcrop(rock * max(hollow, 0.0), ledges, uphill, blur);
}

// Returns the map offset by which ledges set back a point that `outcrop` has already lowered.
fn ledge_offset(outcrop: Outcrop, lowered: vec3f) -> vec2f {
    if outcrop.ledges == 0.0 {
        return vec2f(0.0);
    }
    // A ledge must span several quads of the mesh, which climb further on a steeper slope.
    let least_height = MIN_LEDGE_BLURS * outcrop.blur / max(length(outcrop.uphill), 0.3);
    return outcrop.uphill * ledges_at(lowered, outcrop.ledges, least_height, outcrop.blur).setback;
}

// Returns where a point of the smooth surface is drawn.
fn displaced(position: vec3f, outcrop: Outcrop) -> vec3f {
    let lowered = position - vec3f(0.0, outcrop.depth, 0.0);
    let offset = ledge_offset(outcrop, lowered);
    return lowered + vec3f(offset.x, 0.0, offset.y);
}

// Returns the point of the drawn ground on which a thing at this map position stands.
fn standing_point(map_pos: vec2f) -> vec3f {
    let smooth_ground = vec3f(map_pos.x, ground_height(map_pos), map_pos.y);
    return displaced(smooth_ground, outcrop_at(map_pos, MapPoint(map_pos, vec2f(1.0), 0.0)));
}
