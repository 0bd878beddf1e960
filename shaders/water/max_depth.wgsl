// Keeps each cell's greatest depth during a water step. `water/peaks` takes its place if more is wanted.

#import water/continuity

// Whether this step updates `water_max`.
override TRACKS_MAX: bool;

@group(0) @binding(auto) var water_max: texture_storage_2d<r32float, read_write>;

// Takes in a cell's new depth. Returns whether the next step must visit the cell for it, which it never must.
fn record_peaks(cell: vec2i, stencil: Stencil, depth: f32) -> bool {
    if TRACKS_MAX {
        textureStore(water_max, cell, max(textureLoad(water_max, cell), vec4f(depth)));
    }
    return false;
}
