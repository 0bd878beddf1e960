// The ground's look at a point. Every material is made from the same few samples, at sizes from pebbles to hillsides.
// Where types meet, the one that stands higher there shows, so stones poke through grass and snow fills the cracks.

#import render/cover
#import render/flora/canopy
#import render/patterns

// The size of the pattern that stands for the crowns of a far wood, in metres.
const CROWNS = 200.0;
const LITTER = vec3f(0.085, 0.06, 0.028);

struct Skin {
    albedo: vec3f,
    normal: vec3f,
    // The share of the sky that its own hollows leave.
    open: f32,
    // How much it shines when it is dry.
    sheen: f32,
}

// A pattern laid on rock from three sides, so that it does not smear down cliffs.
struct Carved {
    height: f32,
    tone: f32,
    slope: vec3f,
}

fn carve(sum: Carved, position: vec3f, shares: vec3f, size: f32, footprint: f32) -> Carved {
    let top = shares.y * pattern(CRAGS, position.xz, size, footprint);
    let east = shares.x * pattern_along(CRAGS, position.zy, vec2f(0.98, 0.2), size, footprint);
    let south = shares.z * pattern_along(CRAGS, position.xy, vec2f(0.98, -0.2), size, footprint);
    let all = top + east + south;
    return Carved(sum.height + all.x, sum.tone + all.w, sum.slope + vec3f(top.y + south.y, east.z + south.z, top.z + east.y));
}

fn rock_at(position: vec3f, normal: vec3f, footprint: f32) -> Carved {
    let squared = normal * normal * normal * normal;
    let shares = squared / length(squared);
    var rock = carve(Carved(), position, shares, 229.0, footprint);
    if IS_DETAILED {
        rock = carve(carve(rock, position, shares, 31.0, footprint), position, shares, 1103.0, footprint);
        rock = carve(rock, position, shares, 4.3, footprint);
    }
    return rock;
}

// The height and the slopes of ridges that lie across the wind, gentle on its side and steep in their lee.
fn drifts(metres: vec2f, spacing: f32, footprint: f32) -> vec3f {
    let bend = pattern(GRAIN, metres, 70.0 * spacing, spacing);
    let phase = 6.2831853 * (dot(metres, view.wind.xy) / spacing + 2.2 * bend.x);
    let ridge = vec3f(sin(phase), view.wind.xy * (cos(phase) - 0.4 * cos(2.0 * phase)));
    return ridge * saturate(0.25 * spacing / footprint - 0.5) * saturate(0.8 + 1.5 * bend.w);
}

// Each type's share once the heights of their materials have had a say. `blur` widens their borders.
fn contested(weights: mat3x4f, heights: mat3x4f, blur: f32) -> mat3x4f {
    let first = weights[0] + heights[0] * min(4.0 * weights[0], vec4f(1.0));
    let middle = weights[1] + heights[1] * min(4.0 * weights[1], vec4f(1.0));
    let last = weights[2] + heights[2] * min(4.0 * weights[2], vec4f(1.0));
    let most = max(max(first, middle), last);
    let least = vec4f(max(max(most.x, most.y), max(most.z, most.w)) - blur);
    let shares = mat3x4f((max(first, least) - least) * weights[0], (max(middle, least) - least) * weights[1], (max(last, least) - least) * weights[2]);
    return normalized(shares + 1e-4 * weights);
}

fn skin_at(position: vec3f, on_map: vec2f, gradient: vec2f, footprint: f32, wood: Wood) -> Skin {
    let metres = position.xz;
    let normal = upward(gradient);
    let vast = pattern(GRAIN, metres, 1511.0, footprint);
    let broad = pattern(GRAIN, metres + 14.0 * vast.xx, 167.0, footprint);
    let near = pattern(GRAIN, metres + 1.5 * broad.xx, 19.0, footprint);
    let boulders = pattern(STONES, metres + 1.5 * broad.xx, 26.0, footprint);
    let crowns = pattern(STONES, metres, CROWNS, footprint);
    var fine = vec4f(0.0);
    var pebbles = vec4f(0.0);
    var leaves = vec4f(0.0);
    if IS_DETAILED && HAS_PLANTS {
        leaves = pattern(STONES, metres + 0.03 * near.yz, 1.1, footprint);
    }
    if IS_DETAILED {
        fine = pattern(GRAIN, metres, 2.1, footprint);
        pebbles = pattern(STONES, metres, 2.9, footprint);
    }
    let rock = rock_at(position, normal, footprint);
    let beds = strata(position.y + 0.03 * position.x + view.strata_thickness * (1.5 * vast.x + 0.15 * rock.height), footprint) * saturate(0.9 + vast.w);

    // Rock shows first where it is steepest, and snow lies on its ledges.
    let ledge = dot(rock.slope, vec3f(0.0, 1.0, 0.0) - normal * normal.y);
    let earth_heights = vec4f(0.22 * rock.height + 0.5 * ledge + 0.15 * beds.x, 0.3 * boulders.x + 0.2 * pebbles.x, 0.1 * near.w - 0.05, 0.2 * near.x + 0.2 * fine.x);
    let drift_heights = vec4f(0.1 * near.w, 0.12 * near.x, 0.0, 0.0);
    let fray = 0.3 * broad.xw + 0.12 * near.wx;
    let heights = mat3x4f(
        earth_heights * palette.earths[0] + drift_heights * palette.drifts[0] + vec4f(fray, -fray),
        earth_heights * palette.earths[1] + drift_heights * palette.drifts[1] + vec4f(-fray.y, fray.x, fray.y, -fray.x),
        earth_heights * palette.earths[2] + drift_heights * palette.drifts[2] + vec4f(fray.yx, -fray.yx),
    );
    let blur = mix(0.18, 0.7, saturate(0.5 * footprint / grid.cell.x));
    let weights = contested(weights_at(on_map + 0.9 * min(grid.cell, vec2f(12.0)) * broad.yz, footprint), heights, blur);
    let cover = cover_of(weights);
    var earth = blended(palette.earths, weights);
    // Turf that is not green is thin, and shows its stones.
    let stony = 0.5 * earth.w * saturate(4.0 * (cover.color.r / max(cover.color.g, 1e-3) - 1.0)) * saturate(0.7 + 2.0 * near.x);
    earth += vec4f(0.0, stony, 0.0, -stony);
    let drift = blended(palette.drifts, weights).xy;

    let rippled = 0.7 * drifts(metres, 23.0, footprint) + select(vec3f(0.0), drifts(metres, 0.25, footprint), IS_DETAILED);
    let mottle = 0.9 * vast.w + 0.6 * broad.w + 0.4 * near.w;
    let rubble = boulders * saturate(0.6 + 1.5 * broad.w) + pebbles + 0.3 * crowns;
    let tinted = dot(earth, vec4f(1.3 * beds.x + 0.3 * vast.w, mottle + 0.3 * rubble.w, mottle, mottle + 0.3 * fine.w)) + (1.0 - dot(earth, vec4f(1.0))) * mottle;
    let tones = vec4f(
        0.5 * rock.tone + 0.3 * rock.height + 0.2 * fine.w - 0.15,
        0.25 * rubble.w + 0.45 * rubble.x + 0.2 * broad.x,
        0.25 * (near.x + fine.w + broad.x) + 0.15 * pebbles.x,
        0.35 * broad.x + 0.3 * broad.w + 0.45 * near.x + 0.5 * fine.x + 0.25 * vast.x - 0.1,
    );
    // Where single blades show, the ground between them lies in their shade.
    let shaded = 1.0 - 0.3 * cover.grass * (1.0 - smoothstep(0.02, 0.2, footprint));
    let tone = exp(dot(earth, tones) + dot(drift, vec2f(0.09 * (rippled.x + fine.w + near.w + broad.x), 0.07 * (fine.x + near.x + broad.x) - 0.05)));
    let bare = min(mix(cover.color, cover.tint, smoothstep(-0.7, 0.8, tinted)) * tone * shaded, vec3f(0.8));
    let fallen = (1.0 - drift.y) * smoothstep(0.3, 0.9, wood.overhead + 0.7 * near.x + 0.4 * leaves.w + 0.3 * fine.x - 0.1);
    let floor = mix(bare, LITTER * exp(0.5 * fine.w + 0.4 * leaves.x + vec3f(0.6, 0.5, 0.3) * leaves.w), 0.85 * fallen);
    // A wood too far to draw is its crowns, and the ground in their gaps is mostly in shadow.
    let gaps = 1.0 - wood.painted;
    let canopy = saturate(wood.painted * (1.0 + 1.5 * gaps * crowns.x));

    let slope = mat4x2f(0.3 * fine.yz, 0.8 * rubble.yz, 0.25 * (near.yz + fine.yz + pebbles.yz), 0.3 * (broad.yz + near.yz) + 0.4 * fine.yz) * earth
        + mat2x2f(0.15 * rippled.yz + 0.05 * near.yz, 0.22 * (broad.yz + near.yz) + 0.15 * fine.yz + 0.03 * rippled.yz) * drift
        + canopy * 0.9 * crowns.yz;
    let bump = vec3f(slope.x, 0.0, slope.y) + (earth.x + 0.4 * drift.y * (1.0 - normal.y)) * (0.9 * rock.slope + vec3f(0.0, 0.8 * beds.y, 0.0));
    return Skin(
        mix(floor * mix(0.12, 1.0, gaps * gaps * gaps), wood.color * exp(0.8 * crowns.x + 0.25 * crowns.w), canopy),
        normalize(normal - bump + normal * dot(bump, normal)),
        saturate(1.0 + 0.3 * earth.x * rock.height + 0.35 * earth.y * rubble.x),
        0.5 * drift.y + 0.12 * drift.x + 0.1 * earth.x,
    );
}
