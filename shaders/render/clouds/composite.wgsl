// Composites the low-resolution clouds over the picture by bilateral upsampling: each pixel favours the nearby rays
// that ended at about its own depth.

#import render/clouds/rays
#import render/screen_triangle

@group(0) @binding(auto) var cloud_color: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(screen_triangle_corner(index), 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(clip.xy);
    let range = view_depth_at(pixel);
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var index = 0; index < 9; index++) {
        // These are the 3 × 3 rays around the pixel's own, whose index is 1 higher on each axis because of a border of
        // rays.
        let ray = pixel / cloud_rays.pixels_per_ray + vec2i(index % 3, index / 3);
        let offset = vec2f(pixel_of_ray(ray) - pixel) / f32(cloud_rays.pixels_per_ray);
        let other = view_depth_at(pixel_of_ray(ray));
        let depth_difference = abs(other - range) / min(other, range);
        // The weight is a Gaussian about one ray spacing wide, and it halves where the depths differ by 7%. The cap
        // keeps the total above zero where no ray matches.
        let weight = exp(-0.45 * dot(offset, offset)) / (1.0 + min(200.0 * depth_difference * depth_difference, 1e4));
        sum += weight * textureLoad(cloud_color, ray, 0);
        total += weight;
    }
    return sum / total;
}
