// Writes each output pixel's depth along the view axis, in metres. It is that of one sample, because the mean of two
// surfaces' depths lies on neither.

#import render/scene_depth

@group(0) @binding(auto) var view_depths: texture_storage_2d<r32float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(view_depths);
    if any(id.xy >= size) {
        return;
    }
    let supersampling = textureDimensions(depths) / size;
    let pixel = vec2i(id.xy * supersampling + supersampling / 2u);
    let stored = textureLoad(depths, pixel, 0);
    var depth = view_depth_at(pixel);
    if IS_MAP {
        // An orthographic projection's stored depth is linear.
        depth = (stored - view.to_clip[3].z) / (view.to_clip * vec4f(view.forward, 0.0)).z;
    }
    textureStore(view_depths, id.xy, vec4f(select(depth, SKY_DEPTH, stored == 0.0)));
}
