// Draws the world's diffusion-limited aggregation (DLA) cluster as one sphere impostor for each cell. A 2D cluster
// follows the ground, and a 3D one stands on it.

#import render/aerial_perspective
#import render/clouds/volume
#import render/heightfield
#import render/quads
#import render/shadow_cascades

// The cluster's lattice and colours, and how many of its `count` particles to draw.
struct ClusterDraw {
    // The colour of the first particle. It blends to `tip_color` at the last.
    color: vec3f,
    // The side of a lattice cell, in metres.
    side: f32,
    tip_color: vec3f,
    shown: u32,
    size: vec3u,
    count: u32,
    // The map position of the lattice's north-west corner, in metres.
    corner: vec2f,
}

@group(0) @binding(auto) var<storage> cluster: ClusterDraw;
// The linear lattice index of each particle, in the order in which they stuck.
@group(0) @binding(auto) var<storage> arrivals: array<u32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    // The sphere's centre (xyz) and radius (w), in metres.
    @location(1) @interpolate(flat) centre: vec4f,
    // The albedo (rgb) and the sky visibility (a).
    @location(2) @interpolate(flat) color: vec4f,
    @location(3) @interpolate(flat) direct: vec3f,
    @location(4) @interpolate(flat) inscatter: vec3f,
    // The ground's normal, toward which the normals of a 2D cluster are bent.
    @location(5) @interpolate(flat) normal_bias: vec3f,
}

struct SphereFragment {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

// Returns the billboard's axes at a point: right, up, and toward the eye.
fn billboard_axes(centre: vec3f) -> mat3x3f {
    let near = normalize(view.eye - centre);
    let right = normalize(cross(view.up, near));
    return mat3x3f(right, cross(near, right), near);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let order = quad_number(index, instance);
    let cell_index = arrivals[min(order, cluster.shown - 1u)];
    let cell = vec3f(
        vec3u(
            cell_index % cluster.size.x,
            cell_index / cluster.size.x % cluster.size.y,
            cell_index / cluster.size.x / cluster.size.y,
        ),
    );
    let map_pos = cluster.corner + (cell.xy + 0.5) * cluster.side;
    let is_3d = cluster.size.z > 1u;
    let base_height = select(
        surface_height(map_pos),
        ground_height(cluster.corner + 0.5 * cluster.side * vec2f(cluster.size.xy)),
        is_3d,
    );
    let centre = vec3f(map_pos.x, base_height + (cell.z + 0.3) * cluster.side, map_pos.y);
    // Older branches are thicker. No sphere is drawn under a pixel wide, or the branch would break up.
    let arrival_fraction = f32(order) / f32(cluster.count);
    let radius =
        max(cluster.side * mix(0.95, 0.72, arrival_fraction), 0.5 * view.pixel_angle * distance(centre, view.eye));

    let beam = direct_light_at(centre.y);
    let aerial = aerial_perspective_at(centre, beam);
    // The early particles of a 3D cluster lie deep inside it, so they are shaded more.
    let sky_visibility = select(1.0, 0.3 + 0.7 * arrival_fraction, is_3d);
    let lit = smoothstep(0.0, 1.0, light_visibility_above(terrain_shadow_at(map_pos, ON_MAP), cell.z * cluster.side))
        * sky_visibility;
    // The quad of a particle that is not shown is moved outside the clip volume.
    let corner = quad_corner(index);
    let clip = project(centre + billboard_axes(centre) * vec3f(radius * corner, 0.0));
    return Varyings(
        select(vec4f(2.0, 2.0, 2.0, 1.0), clip, order < cluster.shown),
        corner,
        vec4f(centre, radius),
        vec4f(mix(cluster.color, cluster.tip_color, arrival_fraction) * 0.8 * aerial.transmittance, sky_visibility),
        beam * cloud_transmittance(centre) * lit,
        aerial.inscatter,
        select(1.2 * normal_from_gradient(sample_slope(map_pos, FULL_DETAIL).gradient), vec3f(0.0), is_3d),
    );
}

@fragment
fn fragment(in: Varyings) -> SphereFragment {
    let z_squared = 1.0 - dot(in.offset, in.offset);
    if z_squared < 0.0 {
        discard;
    }
    let outward = billboard_axes(in.centre.xyz) * vec3f(in.offset, sqrt(z_squared));
    let position = in.centre.xyz + in.centre.w * outward;
    let normal = normalize(outward + in.normal_bias);
    var direct = in.direct;
    if HAS_PLANTS {
        // Beyond the shadow cascades it is fully lit.
        direct *= object_shadow_at(position, NO_SHADOW_BIAS, 1.0, in.clip.xy);
    }
    if IS_SUBMERGED {
        direct *= caustics(position);
    }
    // The bounce of 15% and the faint highlight are chosen for looks.
    let lit = irradiance(normal, Lighting(direct, in.color.a, 0.15 * (direct + skylight.above)));
    let specular = 0.03 * specular_GGX(outward, normalize(position - view.eye), 0.3) * direct;
    let clip = project(position);
    return SphereFragment(object_texel(in.color.rgb * (lit + specular) + in.inscatter), clip.z / clip.w);
}
