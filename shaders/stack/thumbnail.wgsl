// A small hillshade of the ground after an entry, which is tinted where the entry raised or lowered it.

#import stack/entry

@group(0) @binding(auto) var result: texture_2d<f32>;
@group(0) @binding(auto) var thumbnail: texture_storage_2d<rgba8unorm, write>;

const RAISED = vec3f(1.0, 0.62, 0.25);
const LOWERED = vec3f(0.3, 0.62, 1.0);
// The samples along a pixel's side that look for a change, so that a road is not missed.
const SAMPLES = 4;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(thumbnail)) {
        return;
    }
    let pixel = vec2f(entry.size) / vec2f(textureDimensions(thumbnail));
    let centre = (vec2f(id.xy) + 0.5) * pixel;
    let east = vec2f(0.5 * pixel.x, 0.0);
    let south = vec2f(0.0, 0.5 * pixel.y);
    let rises = vec2f(
        bilinear(result, centre + east) - bilinear(result, centre - east),
        bilinear(result, centre + south) - bilinear(result, centre - south),
    );
    let normal = normalize(vec3f(-1.5 * rises / (pixel * entry.cell), 1.0));
    let light = 0.15 + 0.6 * saturate(dot(normal, vec3f(-0.5, -0.5, 0.7)));

    var greatest = 0.0;
    for (var index = 0; index < SAMPLES * SAMPLES; index++) {
        let within = (vec2f(vec2i(index % SAMPLES, index / SAMPLES)) + 0.5) / f32(SAMPLES);
        let cell = vec2i((vec2f(id.xy) + within) * pixel);
        let change = texel(result, cell).x - texel(below, cell).x;
        greatest = select(greatest, change, abs(change) > abs(greatest));
    }
    let tint = 1.4 * select(LOWERED, RAISED, greatest > 0.0);
    let weight = smoothstep(0.0, 0.04 * pixel.x * entry.cell.x, abs(greatest));
    textureStore(thumbnail, id.xy, vec4f(light * mix(vec3f(1.0), tint, weight), 1.0));
}
