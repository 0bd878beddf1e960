// Shadows. Each thread walks one line of land away from the light, and keeps the height under which
// all is shaded. So every ridge casts its shadow however far it falls, for one read a texel.

#import render/beyond
#import render/relief

// Before its first texel a line crosses as much land again, in this many steps.
const RUN_UP = 96;

struct Sweep {
    // Metres at the texture's corner, and across and along all of it.
    origin: vec2f,
    across: vec2f,
    along: vec2f,
    // The slopes of rays from the light's lower edge and its upper one.
    limbs: vec2f,
}

// The top of a shadow, and how far it has come from what casts it.
struct Shade {
    height: vec2f,
    run: vec2f,
}

@group(0) @binding(auto) var<uniform> sweep: Sweep;
// x: the share of the light, which goes past 0 and 1 so that filtering finds the edge.
// y: how far the surface is under full light. z: the height of the penumbra. Both are in cells.
@group(0) @binding(auto) var shadows: texture_storage_2d<rgba16float, write>;

// Its height, and that again if it is there to cast a shadow.
fn land_at(line: f32, share: f32) -> vec2f {
    let spot = spot_at(sweep.origin + line * sweep.across + share * sweep.along);
    let height = rough_height(spot.metres);
    return vec2f(height, select(-1e9, height, HAS_HORIZON || spot.outside == 0.0));
}

fn moved_on(shade: Shade, step: f32) -> Shade {
    return Shade(shade.height - step * sweep.limbs, shade.run + step);
}

fn raised(shade: Shade, height: f32) -> Shade {
    return Shade(max(shade.height, vec2f(height)), select(shade.run, vec2f(0.0), vec2f(height) > shade.height));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(shadows);
    if id.x >= size.x {
        return;
    }
    let line = (f32(id.x) + 0.5) / f32(size.x);
    let whole = length(sweep.along);
    var shade = Shade(vec2f(-1e9), vec2f(0.0));
    for (var step = select(0, -RUN_UP, HAS_HORIZON); step < 0; step++) {
        shade = moved_on(raised(shade, land_at(line, f32(step) / f32(RUN_UP)).y), whole / f32(RUN_UP));
    }
    let step = whole / f32(size.y);
    for (var row = 0u; row < size.y; row++) {
        let land = land_at(line, (f32(row) + 0.5) / f32(size.y));
        let under = shade.height - land.x;
        let penumbra = shade.run * (sweep.limbs.y - sweep.limbs.x) + 0.12 * step;
        // The upper ray catches a near ridge that stands in the penumbra of a far one.
        let lit = min(1.0 - under.x / penumbra.x, 1.0 - 3.0 * under.y / penumbra.y);
        let heights = clamp(vec2f(under.x, penumbra.x) / grid.cell.x, vec2f(-6e4), vec2f(6e4));
        textureStore(shadows, vec2u(id.x, row), vec4f(clamp(lit, -0.5, 1.5), heights, 0.0));
        shade = moved_on(raised(shade, land.y), step);
    }
}
