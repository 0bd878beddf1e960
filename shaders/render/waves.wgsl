// Waves on the sea: a spectrum in open water, and a refracted train that shoals, breaks and runs up the shore.
// `src/render/waves/mod.rs` gives the equations. The shapes of a breaker and of its foam are chosen for looks.

#import render/maps
#import render/patterns
#import render/surround

override HAS_WAVES: bool = false;

const WAVE_COMPONENTS = 24u;
// A wave breaks where its height is this fraction of the depth.
const BREAKER_INDEX = 0.78;
// The refracted train takes over from the spectrum between these depths, in wavelengths.
const SURF_DEPTHS = vec2f(0.06, 0.17);
// The height that the swash reaches on the shore, in wave heights.
const RUN_UP = 0.42;

struct Waves {
    // Each wave's wave vector (xy), its amplitude in metres (z) and its phase (w), from the longest down.
    components: array<vec4f, WAVE_COMPONENTS>,
    field_size: vec2i,
    // The significant height, and the peak's period and wavelength in deep water.
    height: f32,
    period: f32,
    wavelength: f32,
}

@group(0) @binding(auto) var<storage> waves: Waves;
// On a grid over the map: the seconds after which a crest arrives (x), their gradient (yz), and the exposure (w).
@group(0) @binding(auto) var<storage> wave_field: array<vec4f>;

// The sea's surface at a point, relative to its mean.
struct SeaSurface {
    height: f32,
    slope: vec2f,
    // How thickly foam lies, from 0 to about 1.
    foam: f32,
}

// The refracted train at a point.
struct WaveTrain {
    // The fraction of a period since the last crest passed, and its gradient.
    age: f32,
    age_gradient: vec2f,
    // The height that this wave would have in deep water, and that of the mean wave.
    height: f32,
    mean_height: f32,
}

fn wave_node(node: vec2i) -> vec4f {
    let nearest = clamp(node, vec2i(0), waves.field_size - 1);
    return wave_field[nearest.y * waves.field_size.x + nearest.x];
}

// Returns two slow noises, which bend the crests and vary their heights.
fn wave_noise(world_pos: vec2f) -> vec2f {
    return height_and_tone(pattern(GRAIN, world_pos, 14.0 * waves.wavelength, 0.2 * waves.wavelength));
}

// Interpolates `wave_field`. At low detail it extrapolates from the nearest node, along that node's gradient.
fn wave_field_at(map_pos: vec2f) -> vec4f {
    let spacing = map_extent() / vec2f(waves.field_size);
    let point = map_pos / spacing - 0.5;
    if !IS_DETAILED {
        let nearest = wave_node(vec2i(round(point)));
        return vec4f(nearest.x + dot(nearest.yz, (point - round(point)) * spacing), nearest.yzw);
    }
    let node = vec2i(floor(point));
    let north = mix(wave_node(node), wave_node(node + vec2i(1, 0)), fract(point.x));
    return mix(north, mix(wave_node(node + vec2i(0, 1)), wave_node(node + 1), fract(point.x)), fract(point.y));
}

fn wave_train_at(mapped: MapPoint, noise: vec2f) -> WaveTrain {
    let field = wave_field_at(mapped.map_pos);
    let cycles = (view.time - field.x) / waves.period + 0.9 * noise.x;
    // Waves come in sets.
    let in_set = 1.0 + 0.35 * sin(1.37 * cycles + 14.0 * noise.y) + 0.5 * noise.y;
    let mean_height = waves.height * field.w;
    return WaveTrain(fract(cycles), -field.yz * mapped.flip / waves.period, mean_height * in_set, mean_height);
}

// Returns how far a point is inside the map's edge, in metres.
fn edge_distance(mapped: MapPoint) -> f32 {
    let inset = min(mapped.map_pos, map_extent() - mapped.map_pos) - 0.5 * grid.cell;
    return max(min(inset.x, inset.y), 0.0);
}

// Sums the spectrum. Waves fade out as they shorten from six times `blur` metres to twice that.
fn open_water_at(world_pos: vec2f, noise: vec2f, blur: f32) -> SeaSurface {
    let warped = world_pos + 0.35 * waves.wavelength * noise;
    var sum = SeaSurface();
    // At low detail every sixth wave carries the energy of all six.
    let stride = select(6u, 1u, IS_DETAILED);
    for (var index = 0u; index < WAVE_COMPONENTS; index += stride) {
        let wave = waves.components[index];
        let amplitude = sqrt(f32(stride)) * wave.z * saturate(1.5 - 0.48 * blur * length(wave.xy));
        let phase = dot(wave.xy, warped) + wave.w;
        let cosine = cos(phase);
        // The second harmonic sharpens the crests and flattens the troughs.
        sum.height += amplitude * (cosine + 0.3 * cosine * cosine - 0.15);
        sum.slope -= amplitude * wave.xy * sin(phase) * (1.0 + 0.6 * cosine);
    }
    // Whitecaps form on the highest crests, from a moderate breeze up.
    sum.foam = smoothstep(0.3, 0.7, sum.height / waves.height) * smoothstep(5.0, 14.0, view.wind_speed);
    return sum;
}

// Shoals and breaks the train in water of this depth.
fn surf_at(train: WaveTrain, depth: f32, blur: f32) -> SeaSurface {
    let shoaled = train.height * sqrt(sqrt(max(0.08 * waves.wavelength / max(depth, 0.1), 1.0)));
    let limit = BREAKER_INDEX * max(depth, 0.01);
    let steepness = shoaled / limit;
    let blur_cycles = blur * length(train.age_gradient);
    let height = min(shoaled, limit) * saturate(1.5 - 3.0 * blur_cycles);
    // The front takes a smaller share of the wave as that nears breaking. `rise` is 0 in the trough and 1 at the crest.
    let front = min(mix(0.45, 0.1, smoothstep(0.25, 1.0, steepness)) + blur_cycles, 0.5);
    let is_front = train.age > 1.0 - front;
    let rate = select(-1.0 / (1.0 - front), 1.0 / front, is_front);
    let rise = 1.0 + rate * (train.age - f32(is_front));
    let rounded = rise * rise * (3.0 - 2.0 * rise);
    let slope = 12.0 * rounded * rise * (1.0 - rise) * rate * train.age_gradient;

    // A roller of foam covers the front, and what it leaves thins out until the next one comes.
    let roller = select(exp(-5.0 * train.age), smoothstep(0.15, 0.6, rise), is_front);
    let breaking = smoothstep(0.8, 1.05, steepness);
    let left = 0.36 * smoothstep(0.7, 1.5, steepness);
    let foam = left + (1.05 - left) * breaking * mix(roller, 0.27, saturate(2.0 * blur_cycles));
    return SeaSurface(height * (rounded * rounded - 0.37), height * slope, foam * saturate(8.0 * train.mean_height));
}

// Returns the sea's surface where it is `true_depth` metres deep, without what is finer than `blur` metres.
fn sea_surface_at(world_pos: vec2f, mapped: MapPoint, true_depth: f32, blur: f32) -> SeaSurface {
    // The open sea around a map is deep, so the surf dies down toward the map's edge.
    let offshore = f32(HAS_SEA) * (1.0 - smoothstep(0.0, 0.12 * mesh_width(), edge_distance(mapped)));
    let depth = true_depth * (1.0 + 4.0 * offshore * offshore) + waves.height * offshore * offshore;
    let noise = wave_noise(world_pos);
    let train = wave_train_at(mapped, noise);
    let surf = surf_at(train, depth, blur);
    let open = open_water_at(world_pos, noise, blur);
    let shallow = 1.0 - smoothstep(SURF_DEPTHS.x, SURF_DEPTHS.y, (depth - waves.height) / waves.wavelength);
    // The open sea around a map is sheltered only near its edge.
    let exposure = mix(train.mean_height / waves.height, 1.0, f32(HAS_SEA) * saturate(5.0 * mapped.outside));
    let deep = exposure * (1.0 - 0.6 * shallow) * saturate(0.4 * depth / waves.height);
    return SeaSurface(
        deep * open.height + shallow * surf.height,
        deep * open.slope + shallow * surf.slope,
        max(deep * open.foam, shallow * surf.foam),
    );
}

// Returns how far waves raise the mesh at a world position.
fn wave_lift(world_pos: vec2f, mapped: MapPoint) -> f32 {
    if !HAS_WAVES || !IS_DETAILED {
        return 0.0;
    }
    let depth = sample_wetness(mapped.map_pos, FULL_DETAIL).depth;
    if depth <= 0.0 {
        return 0.0;
    }
    // The blur depends on distance and not on the mesh, so that neighbouring patches agree.
    let blur = max(0.012 * length(vec3f(world_pos - view.eye.xz, view.lod_height)), 0.3);
    // The open sea around a map is flat, so the mesh's waves die down toward it.
    let fade = select(1.0, saturate(edge_distance(mapped) / waves.wavelength), HAS_SEA);
    return fade * sea_surface_at(world_pos, mapped, depth, blur).height;
}

// Adds the swash that runs up a shore and drains back, and wets the ground that it reaches.
fn with_swash(wet: Wetness, position: vec3f, mapped: MapPoint, footprint: f32) -> Wetness {
    let train = wave_train_at(mapped, wave_noise(position.xz));
    let scallop = pattern(GRAIN, position.xz, 90.0, max(footprint, 0.4)).height;
    let above = max(position.y - view.sea_level, 0.0) * (1.0 + 0.5 * scallop);
    // It rises in the first third of a period, and falls for the rest.
    let progress = select(1.5 * train.age - 0.5, 1.0 - 3.0 * train.age, train.age < 0.3333);
    // It wets the foot of a cliff, but no sheet of water stands there.
    let gentle = 1.0 - smoothstep(0.4, 0.9, length(sample_slope(mapped.map_pos, footprint).gradient));
    let film = gentle * RUN_UP * train.height * (1.0 - progress * progress) - above;
    let is_exposed = train.mean_height > 0.02;
    var swashed = wet;
    if is_exposed && film > 0.0 {
        swashed.depth = max(wet.depth, 0.3 * film + min(0.008 * grid.cell.x, 0.25) * saturate(40.0 * film));
    }
    if is_exposed {
        swashed.dampness = max(wet.dampness, 1.0 - smoothstep(1.1, 1.45, above / (RUN_UP * train.mean_height)));
    }
    return swashed;
}
