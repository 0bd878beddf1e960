// A texel of the water that laws change. Two kernels do that, because none can both read and write the water's texture.

struct ImposedTexel {
    cell: vec2i,
    // The slots of the velocities of its east and its south face.
    faces: vec2u,
    // The range in `depth_slots` of the slots that add to its depth.
    depths: vec2u,
}

@group(0) @binding(auto) var<storage> imposed_texels: array<ImposedTexel>;
@group(0) @binding(auto) var<storage, read_write> patches: array<vec4f>;
