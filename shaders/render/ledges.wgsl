// Ledges along the beds of rock. Each bed has a tread at its foot and a steep face over that, and joints divide it into
// blocks. A ledge moves the rock into the hill and keeps its height, so mesh and shading both find it by height.

#import render/patterns

// The heights of the ledges and of the smaller steps that divide them, as fractions of a bed's thickness.
const LEDGE_SCALES = vec2f(1.0, 0.19);
// The least and the greatest thickness that counts for that, in metres.
const LEDGE_BEDS = vec2f(3.0, 14.0);
// The fraction of a ledge's height that its tread takes.
const TREAD_SHARE = 0.3;

struct Ledge {
    // How far the rock is set back into a slope of 45°, in metres.
    setback: f32,
    // The factor on the run that the slope takes for each metre of rise: over 1 on a tread, and under 1 on a face.
    run: f32,
    // From 0 to 1, how deep in the crease behind a tread the point is.
    crease: f32,
    // Lightens or darkens each block.
    tone: f32,
}

fn ledge_heights() -> vec2f {
    return LEDGE_SCALES * clamp(view.strata_thickness, LEDGE_BEDS.x, LEDGE_BEDS.y);
}

// Returns one size of ledge at a point `level` metres up through the beds. `strength`, from 0 to 1, scales it.
fn ledge_at(map_pos: vec2f, level: f32, height: f32, strength: f32, footprint: f32) -> Ledge {
    // A slow wave makes some beds thicker than others.
    let beds = level / height + 0.3 * sin(1.7 * level / height);
    // Each bed has its own part of the pattern, whose facets are its blocks.
    let block = pattern(CRAGS, map_pos + 7.3 * height * floor(beds), 17.0 * height, max(footprint, 0.16 * height));
    let prominence = 0.75 * strength * smoothstep(-0.55, 0.15, block.height);
    let within = fract(beds);
    let tread = saturate(within / TREAD_SHARE);
    let behind_tread = smoothstep(0.6, 1.0, tread) * (1.0 - smoothstep(TREAD_SHARE, 0.65, within));
    return Ledge(
        prominence * height * max(tread * tread * (3.0 - 2.0 * tread) - within, 0.0),
        mix(1.0, 6.0 * tread * (1.0 - tread) / TREAD_SHARE, prominence),
        prominence * behind_tread,
        strength * block.tone,
    );
}

// Returns both sizes together. A size fades out as its height falls from three times `least_height` to that.
fn ledges_at(position: vec3f, strength: f32, least_height: f32, footprint: f32) -> Ledge {
    let heights = ledge_heights();
    let strengths = strength * smoothstep(vec2f(1.0), vec2f(3.0), heights / least_height);
    let level = bed_level(position, pattern(GRAIN, position.xz, FOLD_TILE, 20.0).height);
    let large = ledge_at(position.xz, level, heights.x, strengths.x, footprint);
    let small = ledge_at(position.xz, level, heights.y, strengths.y, footprint);
    return Ledge(
        large.setback + 0.6 * small.setback,
        max(large.run + 0.6 * (small.run - 1.0), 0.1),
        max(large.crease, 0.7 * small.crease),
        large.tone + small.tone,
    );
}
