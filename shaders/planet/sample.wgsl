// The colour and the height of the ground in each of some directions.

#import planet/color
#import planet/height

// Each comes as a direction and a footprint.
@group(0) @binding(auto) var<storage, read_write> samples: array<vec4f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&samples) {
        let asked = samples[id.x];
        let height = planet_height(asked.xyz, asked.w);
        samples[id.x] = vec4f(planet_color(asked.xyz, height, mottling(asked.xyz, asked.w)).rgb, height);
    }
}
