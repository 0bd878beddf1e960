// Lays the marched clouds over the picture. Each pixel takes from the rays around it that ended about where it does.

#import noise/hash
#import render/vapour/rays

@group(0) @binding(auto) var marched: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(clip.xy);
    let range = ahead_at(pixel);
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var index = 0; index < 9; index++) {
        let ray = pixel / marching.scale + vec2i(index % 3, index / 3);
        let offset = vec2f(marched_pixel(ray) - pixel) / f32(marching.scale);
        let other = ahead_at(marched_pixel(ray));
        let unlike = abs(other - range) / min(other, range);
        let weight = exp(-0.45 * dot(offset, offset)) / (1.0 + min(200.0 * unlike * unlike, 1e4));
        sum += weight * textureLoad(marched, ray, 0);
        total += weight;
    }
    let color = sum / total;
    return vec4f(color.rgb + color.a * (unit_float(hash_cell(pixel + vec2i(view.corner), 1u)) - 0.5) / 255.0, color.a);
}
