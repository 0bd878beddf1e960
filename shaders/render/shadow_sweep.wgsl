// Computes terrain shadows by a line sweep. Each thread walks one line away from the light, and tracks the height under
// which everything is in shadow. A ridge therefore casts its shadow to any distance, for one read a texel.

#import render/horizon

// With a horizon, a line first crosses as much land again before its first texel, in this many steps.
const LEAD_IN_STEPS = 96;

// The layout of the shadow map, whose columns run along the light.
struct ShadowSweep {
    // The map position of the texture's corner, and its full extents across and along the light, in metres.
    origin: vec2f,
    across: vec2f,
    along: vec2f,
    // The slopes of the rays from the lower edge (limb) of the light's disc and from its upper edge.
    limbs: vec2f,
    // The first row of this slice of the sweep, and the one after its last.
    rows: vec2u,
}

// The height of the shadow's top and its distance from the occluder, in metres, for each limb of the light.
struct ShadowFront {
    height: vec2f,
    run: vec2f,
}

@group(0) @binding(auto) var<uniform> sweep: ShadowSweep;
// x: the light's visibility, which runs past 0 and 1 so that filtering finds the edge.
// y: the height over the surface at which the light is fully visible, in cells.
// z: the height of the penumbra, in cells.
@group(0) @binding(auto) var shadows: texture_storage_2d<rgba16float, write>;
// Each line's front at the end of the last slice.
@group(0) @binding(auto) var<storage, read_write> fronts: array<ShadowFront>;

// Returns the surface's height (x), and its height as an occluder (y), which is very low where there is no land. `line`
// and `fraction` run from 0 to 1 across the shadow map and along it.
fn land_at(line: f32, fraction: f32) -> vec2f {
    let world_pos = sweep.origin + line * sweep.across + fraction * sweep.along;
    let mapped = map_point_at(world_pos);
    let height = bilinear_height(mapped.map_pos) + horizon_lift(world_pos, mapped);
    return vec2f(height, select(-1e9, height, HAS_HORIZON || mapped.outside == 0.0));
}

// Advances the shadow by `step` metres away from the light.
fn advance(front: ShadowFront, step: f32) -> ShadowFront {
    return ShadowFront(front.height - step * sweep.limbs, front.run + step);
}

// Raises the shadow to a new occluder's height, where that is higher.
fn add_occluder(front: ShadowFront, height: f32) -> ShadowFront {
    return ShadowFront(max(front.height, vec2f(height)), select(front.run, vec2f(0.0), vec2f(height) > front.height));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(shadows);
    if id.x >= size.x {
        return;
    }
    let line = (f32(id.x) + 0.5) / f32(size.x);
    let line_length = length(sweep.along);
    var front = ShadowFront(vec2f(-1e9), vec2f(0.0));
    for (var step = select(0, -LEAD_IN_STEPS, HAS_HORIZON && sweep.rows.x == 0u); step < 0; step++) {
        front = advance(
            add_occluder(front, land_at(line, f32(step) / f32(LEAD_IN_STEPS)).y),
            line_length / f32(LEAD_IN_STEPS),
        );
    }
    if sweep.rows.x > 0u {
        front = fronts[id.x];
    }
    let step = line_length / f32(size.y);
    for (var row = sweep.rows.x; row < sweep.rows.y; row++) {
        let land = land_at(line, (f32(row) + 0.5) / f32(size.y));
        // In `under` and `penumbra`, x is for the light's lower limb and y for its upper limb.
        let under = front.height - land.x;
        // The penumbra is the gap between the two rays. A small part of a step is added, so that it is never zero.
        let penumbra = front.run * (sweep.limbs.y - sweep.limbs.x) + 0.12 * step;
        // The ray from the upper limb catches a near ridge that stands in the penumbra of a far one. The 3 makes that
        // shadow's edge sharper than its full penumbra.
        let lit = min(1.0 - under.x / penumbra.x, 1.0 - 3.0 * under.y / penumbra.y);
        // The clamp keeps the heights within a 16-bit float.
        let heights = clamp(vec2f(under.x, penumbra.x) / grid.cell.x, vec2f(-6e4), vec2f(6e4));
        textureStore(shadows, vec2u(id.x, row), vec4f(clamp(lit, -0.5, 1.5), heights, 0.0));
        front = advance(add_occluder(front, land.y), step);
    }
    fronts[id.x] = front;
}
