// Fine erosion as a local filter, which reads the ground only within half of `size`.
//
// Gullies are phasor noise (Tricard et al. 2019): stripes that run down the slope, with a V-shaped section. Each
// octave follows the slope that the coarser ones left, so it branches from them. Their depth is proportional to the
// slope, so level ground stays as it is and few hollows close. The tuning constants are chosen for looks.

#import stack/entry

struct DetailParams {
    // The wavelength of the first octave, in metres.
    size: f32,
    // These three run from 0 to 1.
    gullies: f32,
    ledges: f32,
    scree: f32,
    sea_level: f32,
}

@group(0) @binding(auto) var<storage> detail: DetailParams;

const PI = 3.1415927;
// Half the depth of the deepest gullies, over their wavelength and the ground's slope.
const GULLY_DEPTH = 0.24;
// The spacing of the waves' centres, in wavelengths. It sets how far a gully runs.
const WAVE_SPACING = 1.3;
const RING_SAMPLES = 12;

struct Ring {
    mean: f32,
    gradient: vec2f,
}

// The mean height of the ground on a circle, and the gradient of the plane that fits it.
fn ring_around(place: vec2f, radius: f32) -> Ring {
    let centre = below_near(place);
    var sums = vec3f(0.0);
    for (var index = 0; index < RING_SAMPLES; index++) {
        let angle = TAU * (f32(index) + 0.3) / f32(RING_SAMPLES);
        let direction = vec2f(cos(angle), sin(angle));
        sums += (below_near(place + radius * direction) - centre) * vec3f(direction, 1.0) / f32(RING_SAMPLES);
    }
    return Ring(centre + sums.z, 2.0 * sums.xy / radius);
}

// Returns the weighted mean of plane waves that start from scattered centres, as a complex number. `point` is in
// wavelengths, and the waves travel along `direction`.
fn phasor(point: vec2f, direction: vec2f, octave: u32) -> vec2f {
    let scaled = point / WAVE_SPACING;
    let corner = vec2i(floor(scaled - 0.5)) - 1;
    var sums = vec3f(0.0);
    for (var index = 0; index < 16; index++) {
        let site = corner + vec2i(index % 4, index / 4);
        let bits = hash_cell(site, entry.seed + octave);
        let offset = scaled - vec2f(site) - vec2f(unit_float(bits), unit_float(hash(bits)));
        // The weight ends at 1.5, the least distance to any centre that the loop leaves out.
        let near = saturate(1.0 - dot(offset, offset) / 2.25);
        let phase = TAU * WAVE_SPACING * dot(offset, direction);
        sums += pow(near + 1e-6, 7.0) * vec3f(cos(phase), sin(phase), 1.0);
    }
    return sums.xy / sums.z;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id);
    if !is_cell(cell) {
        return;
    }
    let place = place_of(cell);
    let ground = texel(below, cell).x;
    let broad = ring_around(place, max(0.3 * detail.size, cell_side()));
    let slope = length(broad.gradient);
    let patches = saturate(0.75 + noise(place / (5.0 * detail.size), 100u));
    // Scree gathers in hollows that are steep as a whole, and buries the gullies there.
    let hollow = max(broad.mean - ground, 0.0);
    let scree = detail.scree * smoothstep(0.3, 0.7, slope) * hollow;
    let exposure = smoothstep(0.0, 0.05 * detail.size, ground - detail.sea_level);
    let steepness = min(slope, 0.9) * smoothstep(0.03, 0.3, slope) * patches / (1.0 + 40.0 * scree / detail.size);

    var gradient = broad.gradient;
    var relief = 0.0;
    var wear = 0.0;
    var wavelength = detail.size;
    var depth = GULLY_DEPTH * detail.gullies * steepness;
    let octaves = clamp(i32(log2(detail.size / cell_side())), 0, MAX_OCTAVES);
    for (var octave = 0; octave < octaves; octave++) {
        let across = vec2f(-gradient.y, gradient.x) / max(length(gradient), 1e-6);
        let wave = phasor(place / wavelength, across, u32(octave));
        // The phase is 0 along a gully and ±π along a rib. It is undefined where the waves cancel.
        let phase = atan2(wave.y, wave.x + 1e-9);
        let amplitude = depth * smoothstep(0.0, 0.6, length(wave)) * smoothstep(2.0, 4.0, wavelength / cell_side());
        let section = 1.1 * sin(0.5 * abs(phase)) + 0.9 * abs(phase) / PI - 1.15;
        relief += amplitude * wavelength * section;
        gradient += 5.0 * amplitude * sign(phase) * sqrt(abs(sin(phase))) * across;
        // A gully is more worn than its branches.
        wear += 1.6 * amplitude / GULLY_DEPTH * sqrt(wavelength / detail.size) * smoothstep(0.0, 1.15, -section);
        wavelength *= 0.5;
        depth *= 0.85;
    }

    let thickness = 0.3 * detail.size;
    let bed = (ground + relief) / thickness + 1.5 * noise(place / (4.0 * detail.size), 101u);
    let hardness = saturate(0.5 + 1.6 * noise(vec2f(0.7 * bed, 0.0) + place / (3.0 * detail.size), 102u));
    let outcrop = smoothstep(0.55, 1.0, slope) * hardness * resolved(0.7 * thickness / max(slope, 0.5));
    let ledge = detail.ledges * outcrop * thickness * sin(TAU * bed) / TAU;
    textureStore(heights, cell, vec4f(ground + exposure * (relief + 1.3 * ledge + scree)));
    // Water gathers in the hollows, so wear runs on along them and fades on the crests.
    let concavity = (broad.mean - ground) / (0.06 * detail.size);
    wear = wear * smoothstep(-1.5, 1.0, concavity) + detail.gullies * steepness * max(concavity, 0.0);
    textureStore(footprint, cell, vec4f(exposure * (1.0 - exp(-wear))));
}
