//! Line charts as SVG. It depends on nothing else, so that the tests can draw the manual's plots with it.

/// The width and the height of a chart without its legend, in pixels.
const SIZE: [f64; 2] = [520.0, 270.0];
/// The margins to the left, right, top and bottom of the plot.
const MARGINS: [f64; 4] = [62.0, 16.0, 30.0, 42.0];
/// The colours of Okabe and Ito, which can be told apart without colour vision.
const COLORS: [&str; 8] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c6d31", "#222222"];
/// A longer line keeps the least and the greatest point of each of this many runs.
const MAX_RUNS: usize = 400;
const LEGEND_COLUMNS: usize = 3;
const MAX_NAME_LETTERS: usize = 24;

pub struct Chart {
    pub title: String,
    /// The labels of the x and the y axis.
    pub labels: [String; 2],
    pub series: Vec<Series>,
}

pub struct Series {
    /// One with no name is left out of the legend.
    pub name: String,
    pub points: Vec<[f64; 2]>,
    pub mark: Mark,
    /// Series with the same number have the same colour.
    pub color: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Line,
    Dots,
    /// A line, with the space down to zero filled.
    Area,
}

/// A range of round numbers.
struct Axis {
    low: f64,
    high: f64,
    step: f64,
}

impl Axis {
    /// Spans the values, and if `is_padded` goes on to the next tick at either end.
    fn around(values: impl Iterator<Item = f64>, is_padded: bool) -> Self {
        let [low, high] = values.fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)]);
        let [low, high] = if low > high { [0.0, 1.0] } else { [low, high.max(low + 1e-5 * low.abs().max(1.0))] };
        let rough = (high - low) / 6.0;
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|digit| digit * power >= rough).unwrap_or(10.0) * power;
        match is_padded {
            true => Self { low: step * (low / step + 1e-3).floor(), high: step * (high / step - 1e-3).ceil(), step },
            false => Self { low, high, step },
        }
    }

    fn fraction(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-self.step.log10().floor()).max(0.0) as usize;
        let multiples = (self.low / self.step - 1e-6).ceil() as i64..=(self.high / self.step + 1e-6).floor() as i64;
        multiples.map(|multiple| multiple as f64 * self.step).map(move |tick| (tick, format!("{tick:.decimals$}")))
    }
}

impl Chart {
    pub fn svg(&self) -> String {
        let ([width, height], [left, right, top, bottom]) = (SIZE, MARGINS);
        let points = || self.series.iter().flat_map(|series| &series.points);
        let zero = self.series.iter().any(|series| series.mark == Mark::Area).then_some(0.0);
        let x_axis = Axis::around(points().map(|point| point[0]), false);
        let y_axis = Axis::around(points().map(|point| point[1]).chain(zero), true);
        let [end, base] = [width - right, height - bottom];
        let place =
            |[x, y]: [f64; 2]| [left + (end - left) * x_axis.fraction(x), base - (base - top) * y_axis.fraction(y)];

        let mut body = text([left, 18.0], "font-weight=\"600\" font-size=\"14\"", &self.title);
        for (tick, label) in x_axis.ticks() {
            let [x, _] = place([tick, 0.0]);
            body += &format!("<path d=\"M{x:.1} {top}V{base}\" stroke=\"#e6e9ed\"/>");
            body += &text([x, base + 16.0], "text-anchor=\"middle\"", &label);
        }
        for (tick, label) in y_axis.ticks() {
            let [_, y] = place([0.0, tick]);
            body += &format!("<path d=\"M{left} {y:.1}H{end}\" stroke=\"#e6e9ed\"/>");
            body += &text([left - 6.0, y + 4.0], "text-anchor=\"end\"", &label);
        }
        body += &format!("<path d=\"M{left} {top}V{base}H{end}\" fill=\"none\" stroke=\"#78828c\"/>");
        body += &text([left.midpoint(end), base + 33.0], "text-anchor=\"middle\"", &self.labels[0]);
        body += &text([-top.midpoint(base), 13.0], "text-anchor=\"middle\" transform=\"rotate(-90)\"", &self.labels[1]);
        for series in &self.series {
            let places: Vec<_> = thinned(&series.points).into_iter().map(place).collect();
            body += &series.drawn(&places, place([0.0; 2])[1]);
        }

        let named: Vec<_> = self.series.iter().filter(|series| !series.name.is_empty()).collect();
        for (index, series) in named.iter().enumerate() {
            let [x, y] =
                [left + 152.0 * (index % LEGEND_COLUMNS) as f64, height + 6.0 + 17.0 * (index / LEGEND_COLUMNS) as f64];
            body += &series.drawn(&[[x, y], [x + 7.0, y], [x + 14.0, y]], y + 5.0);
            body += &text([x + 20.0, y + 4.0], "", &series.name.chars().take(MAX_NAME_LETTERS).collect::<String>());
        }
        let height = height + 17.0 * named.len().div_ceil(LEGEND_COLUMNS) as f64;
        format!(
            "<svg viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" font-size=\"12\" fill=\"#2b333b\">\
            <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>{body}</svg>\n"
        )
    }
}

impl Series {
    /// Its marks at these pixels. An area is filled down to `zero`.
    fn drawn(&self, places: &[[f64; 2]], zero: f64) -> String {
        let color = COLORS[self.color % COLORS.len()];
        let joint = if self.mark == Mark::Dots { "h0M" } else { "L" };
        let path = places.iter().map(|[x, y]| format!("{x:.1} {y:.1}")).collect::<Vec<_>>().join(joint);
        let (Some([first, _]), width) = (places.first(), if self.mark == Mark::Dots { 4.5 } else { 1.8 }) else {
            return String::new();
        };
        let fill = match self.mark {
            Mark::Area => format!("<path d=\"M{path}V{zero:.1}H{first:.1}Z\" fill=\"{color}\" opacity=\".25\"/>"),
            _ => String::new(),
        };
        format!(
            "{fill}<path d=\"M{path}h0\" fill=\"none\" stroke=\"{color}\" stroke-width=\"{width}\" \
            stroke-linecap=\"round\" stroke-linejoin=\"round\"/>"
        )
    }
}

/// Few enough of a line's points to draw, with all its peaks.
fn thinned(points: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let extremes = |run: &[[f64; 2]]| {
        let by_value = |a: &usize, b: &usize| run[*a][1].total_cmp(&run[*b][1]);
        let mut kept =
            Vec::from_iter((0..run.len()).min_by(by_value).into_iter().chain((0..run.len()).max_by(by_value)));
        kept.sort_unstable();
        kept.dedup();
        kept.into_iter().map(|index| run[index]).collect::<Vec<_>>()
    };
    points.chunks(points.len().div_ceil(MAX_RUNS).max(1)).flat_map(extremes).collect()
}

fn text([x, y]: [f64; 2], attributes: &str, words: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{}</text>", escaped(words))
}

/// Text that stays text in HTML and SVG.
pub fn escaped(text: &str) -> String {
    let escape = |letter: char| -> String {
        match letter {
            '&' => "&amp;".into(),
            '<' => "&lt;".into(),
            '>' => "&gt;".into(),
            '"' => "&quot;".into(),
            '\'' => "&#39;".into(),
            _ if letter.is_control() => " ".into(),
            _ => letter.into(),
        }
    };
    text.chars().map(escape).collect()
}
