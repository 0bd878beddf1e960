// Draws the cut faces of the block of land, which show its water, soil and bedrock.

#import fields/ground
#import render/aerial_perspective
#import render/patch
#import render/water

// The albedos of the darkest and the palest beds of rock, and of the soil.
const BEDROCK_COLORS = mat2x3f(vec3f(0.1, 0.08, 0.07), vec3f(0.27, 0.21, 0.15));
const SOIL_COLOR = vec3f(0.07, 0.045, 0.028);

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // The height of the face's top edge, which is that of the ground or of the water over it.
    @location(1) surface: f32,
    @location(2) @interpolate(flat) outward: vec2f,
}

// Each border patch has a strip for each of its four sides. Strips that are not on the border collapse to nothing.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let tile = patches[instance];
    // Sides 0 to 3 are west, east, north and south. `facing` marks the axis of a side's normal.
    let side = index / (6u * QUADS);
    let facing = vec2(side / 2u) == vec2u(0u, 1u);
    let is_far = side % 2u == 1u;
    // Bit masks give the six corners of two triangles.
    let corner = index % 6u;
    let along = index / 6u % QUADS + ((0x16u >> corner) & 1u);
    let is_top = ((0x34u >> corner) & 1u) == 1u;

    let lattice = select(vec2u(along), vec2u(select(0u, QUADS, is_far)), facing);
    let point = tile.corner + vec2f(lattice) * tile.stride;
    let is_border = any(facing & select(point == vec2f(0.0), point >= last_cell(), is_far));
    let top = patch_vertex(tile, lattice).position;
    let position = vec3f(top.x, select(min(view.floor_height, top.y), top.y, is_top || !is_border), top.z);
    return Varyings(project(position), position, top.y, vec2f(facing) * select(-1.0, 1.0, is_far));
}

// Returns a cell's drawn water depth (x) and soil depth (y), in metres.
fn layers_at(cell: vec2i) -> vec2f {
    return vec2f(max(water_level_at(cell) - drawn_ground_at(cell), 0.0), ground_at(nearest_on_map(cell)).soil);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let footprint = max(length(fwidth(in.position)), 1e-6);
    let point = in.position.xz / grid.cell - 0.5;
    let tangent = abs(in.outward.yx);
    let cell = vec2i(floor(point + 0.5 * abs(in.outward)));
    let layers = mix(layers_at(cell), layers_at(cell + vec2i(tangent)), dot(fract(point), tangent));
    let water_depth = layers.x;
    let soil_depth = layers.y;
    let below = in.surface - in.position.y;

    // On a wide map the real beds are too thin to see, so they are enlarged until at most 250 would span the map.
    let zoom = max(max(map_extent().x, map_extent().y) / (250.0 * view.strata_thickness), 1.0);
    let face = vec2f(dot(in.position.xz, tangent), in.position.y) / zoom;
    // `pattern` samples a tiling noise texture, given a tile size in metres. `folds` bends the beds, and `tone`
    // lightens or darkens the rock. The sizes and strengths are chosen for looks.
    let folds = pattern(GRAIN, face * vec2f(1.0, 0.2), 400.0 * view.strata_thickness, footprint / zoom).height;
    let tone = pattern(CRAGS, face, 19.0 * view.strata_thickness, footprint / zoom).tone;
    let beds = strata(face.y + 2.0 * view.strata_thickness * folds, footprint / zoom).banding;
    let rock = mix(BEDROCK_COLORS[0], BEDROCK_COLORS[1], smoothstep(-0.35, 0.35, beds)) * (1.0 + 0.3 * tone);
    let earth = mix(SOIL_COLOR, rock, smoothstep(0.0, footprint, below - water_depth - soil_depth));
    // The cut through the water takes the colour of water of that depth, brightened so that it shows.
    let albedo = mix(2.5 * water_color(below, NO_SEDIMENT), earth, smoothstep(-footprint, 0.0, below - water_depth));

    // A face turned away from the light gets some anyway, or its strata would not show.
    let beam = direct_light_at(in.position.y);
    let lit = irradiance(
        vec3f(in.outward.x, 0.0, in.outward.y),
        Lighting(0.7 * beam, 1.0, 0.5 * beam + 0.4 * skylight.above),
    );
    let aerial = aerial_perspective_at(vec3f(in.position.x, in.surface, in.position.z), beam);
    return object_texel(seen_through(aerial, albedo * lit));
}
