// Box-filters a frame down to the picture's size, and averages it with earlier samples of the same view.

#import render/post/output

// Whether there is more than one sample in time.
override KEEPS_HISTORY: bool;
override IS_SUPERSAMPLED: bool;

struct ResolveStep {
    // The tile's place in the whole picture, in output pixels.
    first_pixel: vec2i,
    // The drawn pixels on a side of an output pixel.
    supersampling: u32,
    // This frame's share of the mean.
    blend: f32,
}

@group(0) @binding(auto) var<storage> resolve: ResolveStep;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(picture)) {
        return;
    }
    var color = vec3f(0.0);
    if IS_SUPERSAMPLED {
        let side = resolve.supersampling;
        for (var index = 0u; index < side * side; index++) {
            color += textureLoad(frame, side * id.xy + vec2u(index % side, index / side), 0).rgb / f32(side * side);
        }
    } else {
        color = textureLoad(frame, id.xy, 0).rgb;
    }
    if KEEPS_HISTORY {
        color = mix(textureLoad(history, id.xy, 0).rgb, color, resolve.blend);
        textureStore(history_next, id.xy, vec4f(color, 1.0));
    }
    store_picture(id.xy, resolve.first_pixel, color);
}
