// Works out the new value of each texel of the water that laws change.

#import water/imposed
#import water/laws/shared
#import water/laws/texel

@group(0) @binding(auto) var<storage> depth_slots: array<u32>;

fn face_velocity(own: f32, slot: u32) -> f32 {
    return select(marked_as_imposed(imposed[slot]), own, imposed[slot] == FREE);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&imposed_texels) {
        let texel = imposed_texels[id.x];
        let here = water_at(texel.cell);
        // A ghost cell holds only what its law gives it.
        var depth = select(here.depth, 0.0, !on_map(texel.cell) && texel.depths.y > texel.depths.x);
        for (var index = texel.depths.x; index < texel.depths.y; index++) {
            depth += imposed[depth_slots[index]];
        }
        let east = face_velocity(here.velocity.x, texel.faces.x);
        patches[id.x] = vec4f(here.ground, max(depth, 0.0), east, face_velocity(here.velocity.y, texel.faces.y));
    }
}
