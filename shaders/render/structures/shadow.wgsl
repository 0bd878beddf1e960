// Renders the levees and the buildings into a shadow cascade.

#import render/structures/prism
#import render/view

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> @builtin(position) vec4f {
    return project(face_corner(prisms[instance], index / 6u, vertex_uv(index)));
}

@fragment
fn fragment() {}
