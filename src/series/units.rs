//! Reads the units that a table's headings and comments name.

const FOOT: f64 = 0.3048;
const CUBIC_FOOT: f64 = FOOT * FOOT * FOOT;
const US_GALLON: f64 = 3.785_411_784e-3;

/// Each unit of time by its names, with its seconds.
const TIMES: [(&[&str], f64); 5] = [
    (&["ms", "msec", "millisecond", "milliseconds"], 1e-3),
    (&["s", "sec", "secs", "second", "seconds", "sekunden", "segundos", "secondes"], 1.0),
    (&["min", "mins", "minute", "minutes", "minuten", "minutos"], 60.0),
    (&["h", "hr", "hrs", "hour", "hours", "stunden", "horas", "heure", "heures"], 3600.0),
    (&["d", "day", "days", "tage", "jours", "dias", "días"], 86_400.0),
];
/// Each unit of length by its names, with its metres. Some names end in a datum, as `mAOD` does.
const LENGTHS: [(&[&str], f64); 5] = [
    (&["m", "metre", "metres", "maod", "mahd", "masl", "mamsl", "mod", "mcd", "mnap"], 1.0),
    (&["cm", "centimetre", "centimetres"], 0.01),
    (&["mm", "millimetre", "millimetres"], 0.001),
    (&["ft", "foot", "feet"], FOOT),
    (&["in", "inch", "inches"], 0.0254),
];
/// Each unit of volume by its names, with its cubic metres.
const VOLUMES: [(&[&str], f64); 7] = [
    (&["m3", "cubicmetre", "cubicmetres", "cum"], 1.0),
    (&["l", "litre", "litres", "dm3"], 1e-3),
    (&["megalitre", "megalitres"], 1e3),
    (&["ft3", "cuft", "cubicfoot", "cubicfeet"], CUBIC_FOOT),
    (&["gal", "usgal", "gallon", "gallons"], US_GALLON),
    (&["acft", "acreft", "acrefeet", "af"], 43_560.0 * CUBIC_FOOT),
    (&["hm3"], 1e6),
];
/// Units of discharge with names of their own, with their m³/s.
const DISCHARGES: [(&[&str], f64); 8] = [
    (&["cumec", "cumecs", "cms"], 1.0),
    (&["cfs", "cusec", "cusecs"], CUBIC_FOOT),
    (&["kcfs"], 1e3 * CUBIC_FOOT),
    (&["gpm", "usgpm"], US_GALLON / 60.0),
    (&["mgd"], 1e6 * US_GALLON / 86_400.0),
    // Per day, `ml` is always megalitres.
    (&["mld", "ml/d", "ml/day"], 1e3 / 86_400.0),
    (&["lpm"], 1e-3 / 60.0),
    (&["cmh"], 1.0 / 3600.0),
];
const TIME_NAMES: [&str; 9] = ["time", "times", "t", "elapsed", "date", "datetime", "timestamp", "zeit", "temps"];
/// Words that may follow a quantity's name without being its unit.
const QUALIFIERS: [&str; 14] = [
    "rate",
    "mean",
    "avg",
    "obs",
    "observed",
    "sim",
    "simulated",
    "value",
    "total",
    "in",
    "out",
    "elapsed",
    "time",
    "step",
];
/// Factors that may stand before a unit, as `words` spells them. `103` is 10³.
const FACTORS: [&str; 5] = ["100", "1000", "103", "106", "thousand"];
/// The most words in a unit's name, as in "cubic feet per second".
const MAX_UNIT_WORDS: usize = 4;

/// What a series' values are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Measure {
    Level,
    Discharge,
    /// An intensity in mm/h, or a depth in mm.
    Rain,
}

/// What some text says about a unit.
#[derive(Debug, PartialEq)]
pub(super) enum Stated {
    Nothing,
    /// A unit by its name in the file, and the factor to SI.
    Known {
        scale: f64,
        name: String,
    },
    /// Something that stands in a unit's place, and is not a known one.
    Unknown(String),
    /// Words after the quantity's name, which could be a unit or a description.
    Unclear(String),
}

impl Stated {
    pub fn known(scale: f64, name: &str) -> Self {
        Self::Known { scale, name: name.trim().to_owned() }
    }

    /// This, unless it says nothing definite and `other` does.
    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        match (&self, other()) {
            (Self::Nothing | Self::Unclear(_), other @ (Self::Known { .. } | Self::Unknown(_))) => other,
            _ => self,
        }
    }
}

impl Measure {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Level => "level",
            Self::Discharge => "discharge",
            Self::Rain => "rainfall",
        }
    }

    /// The unit that values are converted to.
    pub(super) fn unit(self) -> &'static str {
        match self {
            Self::Level => "m",
            Self::Discharge => "m³/s",
            Self::Rain => "mm/h",
        }
    }

    pub(super) fn examples(self) -> &'static str {
        match self {
            Self::Level => "m, cm, mm, ft or in",
            Self::Discharge => "m3/s, l/s, m3/h, ML/d, cfs or gpm",
            Self::Rain => "mm/h, in/h or mm/day for intensities, or mm or in for depths",
        }
    }

    pub(super) fn other(self) -> Self {
        if self == Self::Level { Self::Discharge } else { Self::Level }
    }

    /// The words that head a column of this quantity. The numbers are the parameter codes of the USGS.
    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Level => &["level", "levels", "stage", "elevation", "height", "tide", "wse", "wl", "h", "00065"],
            Self::Discharge => &["flow", "flows", "discharge", "inflow", "outflow", "streamflow", "q", "00060"],
            Self::Rain => &["rain", "rainfall", "precipitation", "precip", "prcp", "intensity", "depth", "00045"],
        }
    }

    pub(super) fn is_named_in(self, heading: &str) -> bool {
        mentions(heading.split(['(', '[']).next().unwrap_or_default(), self.names())
    }

    /// The factor from a unit to this quantity's own, if the unit is known and measures this quantity.
    pub(super) fn scale_of(self, unit: &str) -> Option<f64> {
        let words = words(unit);
        match self {
            // A datum may follow the unit, as in `ft NAVD88`.
            Self::Level => {
                let is_rate = words.iter().any(|word| word.contains('/') || word == "per" || word.ends_with("-1"));
                look_up(&LENGTHS, words.first().filter(|first| !is_rate && (*first != "in" || words.len() == 1))?)
            }
            Self::Discharge => discharge(&words.concat()),
            Self::Rain => rain_depth(unit).or_else(|| rain_intensity(&words.concat())),
        }
    }

    pub(super) fn in_heading(self, heading: &str) -> Stated {
        match self {
            Self::Level if mentions(heading, &["00065"]) => Stated::known(FOOT, "feet"),
            Self::Discharge if mentions(heading, &["00060"]) => Stated::known(CUBIC_FOOT, "cfs"),
            Self::Rain if mentions(heading, &["00045"]) => Stated::known(25.4, "in"),
            _ => in_heading(heading, self.names(), |unit| self.scale_of(unit)),
        }
    }

    pub(super) fn in_prose(self, prose: &[&str]) -> Stated {
        let names = [self.names(), &["unit", "units", "value", "values"]].concat();
        // No other word is spelt like a unit of discharge, so it need not follow a name.
        in_prose(prose, (self != Self::Discharge).then_some(&names), |unit| self.scale_of(unit))
    }
}

pub(super) fn time_in_heading(heading: &str) -> Stated {
    in_heading(heading, &TIME_NAMES, seconds_in)
}

pub(super) fn time_in_prose(prose: &[&str]) -> Stated {
    match prose.iter().find(|line| super::rows::lisflood_count(line)) {
        Some(line) => time_in_heading(line),
        None => in_prose(prose, Some(&["time", "times", "t"]), seconds_in),
    }
}

/// Whether a heading calls its column the time.
pub(super) fn names_time(heading: &str) -> bool {
    mentions(heading, &TIME_NAMES)
}

/// Whether a heading's first word is a name for the time, or a unit of it.
pub(super) fn starts_with_time(heading: &str) -> bool {
    words(heading).first().is_some_and(|first| TIME_NAMES.contains(&first.as_str()) || seconds_in(first).is_some())
}

/// Whether a cell names a quantity, as those of a row of units do not.
pub(super) fn is_name(cell: &str) -> bool {
    names_time(cell) || Measure::Discharge.is_named_in(cell)
}

pub(super) fn mentions(text: &str, wanted: &[&str]) -> bool {
    words(text).iter().flat_map(|word| word.split(['/', '-'])).any(|word| wanted.contains(&word))
}

/// The unit in a heading. `names` are the words for its quantity, and `scale_of` knows that quantity's units.
fn in_heading(heading: &str, names: &[&str], scale_of: impl Fn(&str) -> Option<f64>) -> Stated {
    // Brackets, a comma and the word "in" each mark the place of a unit.
    let mut places: Vec<_> =
        heading.split(['(', '[']).skip(1).filter_map(|rest| rest.split([')', ']']).next()).collect();
    let outside = heading.split(['(', '[']).next().unwrap_or_default();
    places.extend([" in ", ","].iter().find_map(|mark| Some(outside.split_once(mark)?.1)));
    places.retain(|place| !words(place).is_empty());
    let parts = places.iter().flat_map(|place| std::iter::once(*place).chain(place.split([',', ';'])));
    let mut parts = parts.map(|part| ["in ", "en "].iter().find_map(|word| part.strip_prefix(word)).unwrap_or(part));
    if let Some(known) = parts.find_map(|part| Some(Stated::known(scale_of(part)?, part))) {
        return known;
    }
    let words = words(outside);
    let after_name = words.iter().rposition(|word| names.contains(&word.as_str())).map_or(0, |index| index + 1);
    if let Some(factor) = words.iter().find(|word| FACTORS.contains(&word.trim_start_matches('x'))) {
        return Stated::Unknown(factor.clone());
    }
    // A unit may be joined to the name, as in `t/h` and `Qm3h`. One letter after another is more often a word.
    let mut joined = words
        .iter()
        .flat_map(|word| names.iter().filter_map(|name| word.strip_prefix(name)))
        .filter(|rest| rest.len() > 1);
    let known = joined
        .find_map(|rest| Some(Stated::known(scale_of(rest.trim_start_matches('/'))?, rest.trim_start_matches('/'))));
    if let Some(known) = known.or_else(|| (0..words.len()).find_map(|start| unit_at(&words[start..], &scale_of))) {
        return known;
    }
    let is_some_unit = |word: &&String| {
        let is_date = word.contains("date") || word.contains("time");
        let is_listed = [&LENGTHS[..], &VOLUMES, &DISCHARGES].iter().any(|units| look_up(units, word).is_some());
        !is_date
            && (word.contains('/')
                || is_listed && *word != "in"
                || ["weeks", "months", "years"].contains(&word.as_str()))
    };
    let is_description = |word: &&String| QUALIFIERS.contains(&word.as_str()) || word.parse::<u32>().is_ok();
    let unclear: Vec<_> = words[after_name..].iter().filter(|word| !is_description(word)).cloned().collect();
    match (places.last(), words.iter().find(is_some_unit)) {
        (Some(place), _) => Stated::Unknown(place.trim().to_owned()),
        (_, Some(word)) => Stated::Unknown(word.clone()),
        _ if after_name > 0 && !unclear.is_empty() => Stated::Unclear(unclear.join(" ")),
        _ => Stated::Nothing,
    }
}

/// A unit that a comment or a title states: one that follows any of `names`, or with no names one that stands anywhere.
fn in_prose(prose: &[&str], names: Option<&[&str]>, scale_of: impl Fn(&str) -> Option<f64>) -> Stated {
    let in_line = |line: &&str| {
        let mut words = words(line);
        // Only what follows "converted to" is the file's unit. A line about its past or its peak says nothing of that.
        if let Some(to) = words.iter().rposition(|word| word == "to").filter(|_| mentions(line, &["converted"])) {
            return unit_at(&words[to + 1..], &scale_of);
        } else if mentions(line, &["converted", "originally", "was", "peak"]) {
            return None;
        }
        words.retain(|word| {
            !["is", "are", "in", "unit", "units"].contains(&word.as_str())
                || names.is_some_and(|names| names.contains(&word.as_str()))
        });
        let follows_name =
            |start: &usize| names.is_none_or(|names| *start > 0 && names.contains(&words[start - 1].as_str()));
        (0..words.len()).filter(follows_name).find_map(|start| unit_at(&words[start..], &scale_of))
    };
    let mut found = prose.iter().filter_map(in_line);
    let Some(first) = found.next() else { return Stated::Nothing };
    let scale = |stated: &Stated| if let Stated::Known { scale, .. } = stated { Some(*scale) } else { None };
    match (found.find(|other| scale(other) != scale(&first)), first) {
        (Some(Stated::Known { name: other, .. }), Stated::Known { name, .. }) => {
            Stated::Unknown(format!("{name} or {other}"))
        }
        (_, first) => first,
    }
}

/// The known unit that these words start with, if any. The longest is taken, so that `m3 per h` is whole.
fn unit_at(words: &[String], scale_of: &impl Fn(&str) -> Option<f64>) -> Option<Stated> {
    (1..=words.len().min(MAX_UNIT_WORDS)).rev().find_map(|count| {
        // Before another word, as in `rain_in_mm`, "in" is no inch.
        let name = Some(words[..count].join(" ")).filter(|name| name != "in" || words.len() == 1)?;
        Some(Stated::known(scale_of(&name)?, &name))
    })
}

fn seconds_in(unit: &str) -> Option<f64> {
    match &words(unit)[..] {
        [only] => look_up(&TIMES, only),
        // As in "hours since 2021-07-14" and "decimal hours".
        [unit, next, ..] if ["since", "from", "after"].contains(&next.as_str()) => look_up(&TIMES, unit),
        [first, unit] if first == "decimal" => look_up(&TIMES, unit),
        _ => None,
    }
}

/// The m³/s in a unit whose spaces are gone: a volume and a time, as `m3/s`, `m3s-1`, `m3s` and `lps` spell them.
fn discharge(unit: &str) -> Option<f64> {
    let unit = unit.replace("per", "/");
    let unit = unit.trim_end_matches("-1").replace('-', "");
    let split = |index: usize| {
        let (volume, time) = unit.split_at_checked(index)?;
        Some(look_up(&VOLUMES, volume)? / look_up(&TIMES[1..], time.strip_prefix(['/', 'p']).unwrap_or(time))?)
    };
    look_up(&DISCHARGES, &unit).or_else(|| (1..unit.len().min(16)).find_map(split))
}

/// The millimetres in a unit of length.
pub(super) fn rain_depth(unit: &str) -> Option<f64> {
    let [only] = &words(unit)[..] else { return None };
    look_up(&LENGTHS, if only == "ins" { "in" } else { only }).map(|metres| 1e3 * metres)
}

/// The mm/h in a unit whose spaces are gone: a length and a time, as `mm/h`, `mmh-1`, `inhr` and `mm/10min` spell them.
fn rain_intensity(unit: &str) -> Option<f64> {
    let unit = unit.replace("per", "/");
    let unit = unit.trim_end_matches("-1").replace('-', "");
    let split = |index: usize| {
        let (length, time) = unit.split_at_checked(index)?;
        let time = time.strip_prefix(['/', 'p']).unwrap_or(time);
        let (count, name) = time.split_at(time.find(|letter: char| !letter.is_ascii_digit())?);
        let count = if count.is_empty() { 1.0 } else { count.parse().ok().filter(|count| *count > 0.0)? };
        Some(3.6e6 * look_up(&LENGTHS, length)? / (count * look_up(&TIMES[1..], name)?))
    };
    // Drainage engineers give litres a second on each hectare.
    ["l/s/ha", "l/sha"].contains(&unit.as_str()).then_some(0.36).or_else(|| (1..unit.len().min(16)).find_map(split))
}

fn look_up(units: &[(&[&str], f64)], name: &str) -> Option<f64> {
    units.iter().find(|(names, _)| names.contains(&name)).map(|(_, scale)| *scale)
}

/// The words of some text in lower case and British spelling, with powers written as plain digits. A word may hold `/`
/// and `-`. `elapsedMinutes` and `flow_cfs` are two words each.
fn words(text: &str) -> Vec<String> {
    let mut plain = String::new();
    let mut lower_run = 0;
    for letter in text.chars() {
        // One small letter before a capital belongs to a unit, as in `mAOD`.
        if letter.is_uppercase() && lower_run > 1 {
            plain.push(' ');
        }
        lower_run = if letter.is_lowercase() { lower_run + 1 } else { 0 };
        match letter {
            // In a file that is not UTF-8, the ³ of m³ arrives as the replacement character.
            '³' | char::REPLACEMENT_CHARACTER => plain.push('3'),
            '¹' => plain.push('1'),
            '⁻' => plain.push('-'),
            '^' | '*' => {}
            '/' | '-' => plain.push(letter),
            _ if letter.is_alphanumeric() => plain.extend(letter.to_lowercase()),
            _ => plain.push(' '),
        }
    }
    let plain = plain.replace("meter", "metre").replace("liter", "litre");
    plain.split_whitespace().filter(|word| *word != "-").map(str::to_owned).collect()
}
