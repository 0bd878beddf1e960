// The look of the seasons, from the date and the temperature at each height. The daily mean temperature is
//
//     T = T_mean − Γ·z + A·cos(2π·d / 365.25)
//
// where Γ is the lapse rate, z the height, A the yearly amplitude and d the days since the warmest. The growing season
// is the span of days around d = 0 in which T is over a threshold. Leaves open as it starts, and turn and fall as it
// ends. The spans of days are typical of temperate broadleaves, and are not fitted to records. Nothing here changes the
// simulation.

#import gpu/srgb
#import render/view

const DAYS_PER_RADIAN = 365.25 / 6.2831853;
// In °C. Where summers are too cool for it, the threshold is this fraction of the amplitude over the year's mean.
const GROWING_THRESHOLD = 6.0;
const ALPINE_THRESHOLD = 0.35;
// However warm it stays, short days end the growing season this many days after the warmest.
const MAX_HALF_SEASON = 105.0;

// A deciduous plant's state. Each member is from 0 to 1.
struct Phenology {
    leaves: f32,
    // How much of the pale green of spring is left.
    freshness: f32,
    // How far the leaves have turned.
    autumn: f32,
}

// The mean temperature of a day, `lag` days ago, in °C.
fn daily_temperature(height: f32, lag: f32) -> f32 {
    return view.mean_temperature - view.lapse_rate * height
        + view.yearly_amplitude * cos((view.days_from_warmest - lag) / DAYS_PER_RADIAN);
}

// `earliness` is the days by which this plant buds and turns before its neighbours, up to 15 either way.
fn phenology_at(height: f32, earliness: f32) -> Phenology {
    let mean = view.mean_temperature - view.lapse_rate * height;
    let amplitude = max(view.yearly_amplitude, 1e-3);
    let threshold = min(GROWING_THRESHOLD, mean + ALPINE_THRESHOLD * amplitude);
    let half_season = min(DAYS_PER_RADIAN * acos(max((threshold - mean) / amplitude, -1.0)), MAX_HALF_SEASON);
    let since_start = half_season + view.days_from_warmest + earliness;
    let until_end = half_season - view.days_from_warmest - earliness;
    // With a mild winter or hardly any seasons, nothing is shed.
    let dormancy = smoothstep(-4.0, -1.0, threshold - mean + amplitude) * smoothstep(1.0, 4.0, amplitude);
    return Phenology(
        mix(1.0, smoothstep(-5.0, 18.0, since_start) * smoothstep(-14.0, 10.0, until_end), dormancy),
        dormancy * (1.0 - smoothstep(10.0, 50.0, since_start)),
        dormancy * (1.0 - smoothstep(16.0, 40.0, until_end)),
    );
}

// The tint of young leaves and of spring grass.
const SPRING_TINT = vec3f(1.35, 1.3, 0.8);
// The colour of dead grass, for each unit of the living grass's luminance.
const STRAW_COLOR = vec3f(1.3, 1.02, 0.55);
// Grass dries over this range of the temperature, in °C, of a few weeks before.
const DRYING_TEMPERATURES = vec2f(15.0, 25.0);
const DRYING_LAG = 20.0;

// Returns how dead the grass is, from 0 to 1, with winter or with summer's heat. `shelter`, from 0 to 1, is how damp or
// shaded it is, which keeps it green through the heat.
fn grass_withering(height: f32, shelter: f32) -> f32 {
    // Grass greens before the trees, and lasts a little longer.
    let dormant = 1.0 - max(phenology_at(height, 12.0).leaves, phenology_at(height, -6.0).leaves);
    let parched = smoothstep(DRYING_TEMPERATURES.x, DRYING_TEMPERATURES.y, daily_temperature(height, DRYING_LAG));
    return max(max(0.85 * dormant, 0.45 * phenology_at(height, 0.0).autumn), parched * (1.0 - shelter));
}

fn withered_color(color: vec3f, withering: f32) -> vec3f {
    return mix(color, luminance_of(color) * STRAW_COLOR, withering);
}

// Water lags the air by this many days.
const FREEZING_LAG = 15.0;

// Returns how much of fresh water is under ice, from 0 to 1. Shallows freeze first, and a shallow current stays
// open. `noise`, from -1 to 1, makes the edge ragged.
fn ice_cover(height: f32, depth: f32, speed: f32, noise: f32) -> f32 {
    let stirring = 7.0 * speed * (1.0 - smoothstep(1.0, 3.0, depth));
    let degrees = daily_temperature(height, FREEZING_LAG) + min(0.1 * depth, 1.5) + stirring + 0.8 * noise;
    return 1.0 - smoothstep(-1.0, -0.6, degrees);
}
