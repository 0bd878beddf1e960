// What lets a water step skip cells. A cell that the last step left unchanged, with no change within two cells of it,
// would come out the same again. Both textures of the water's ping-pong pair hold it by then, so skipping it changes no
// bit. Changes are recorded for each block of cells: a tile, or a strip of one row.

#import fields/water

// What the latest steps found in one block.
struct Activity {
    // The first and the last column that is wet or has changed. Only strips use it.
    span: vec2f,
    has_changed: bool,
    // The block's fastest wave in m/s, which bounds the time step even while the block is skipped.
    wave_speed: f32,
}

// An empty range of columns.
const NO_SPAN = vec2f(1e9, -1e9);
// This bounds the wave speed of every dry cell, active or not.
const DRY_WAVE_SPEED = 1.01 * sqrt(GRAVITY * WET);

@group(0) @binding(auto) var activity: texture_2d<f32>;
@group(0) @binding(auto) var activity_next: texture_storage_2d<rgba32float, write>;

// The activity of a block. Blocks are counted east and south from the north-west ghost cell.
fn activity_at(block: vec2i) -> Activity {
    let texel = textureLoad(activity, clamp(block, vec2i(0), vec2i(textureDimensions(activity)) - 1), 0);
    return Activity(texel.xy, texel.z > 0.0, texel.w);
}

fn store_activity(block: vec2i, value: Activity) {
    textureStore(activity_next, block, vec4f(value.span, f32(value.has_changed), value.wave_speed));
}
