use proptest::prelude::*;

use super::*;

fn parse(text: &str) -> Result<Expression, Diagnostic> {
    Expression::parse(text, &["slope", "snow"])
}

/// Evaluates an expression with a `slope` of 36 and a `snow` of 0.25.
fn value(text: &str) -> f32 {
    parse(text).unwrap().evaluate(|input| [36.0, 0.25][input])
}

#[test]
fn operators_bind_as_in_mathematics_however_they_are_written() {
    for (text, expected) in [
        ("smooth(30, 42, slope) * (1 - snow)", 0.375),
        ("1 + 2 * 3 - 8 / 4 / 2", 6.0),
        ("-2^2 + 2^-1 + 2^3^2", 508.5),
        ("(-2)**3 + (-2)^2", -4.0),
        ("\tSLOPE × 2 − Max(1, +.5e+1)\r\n", 67.0),
        ("slope > 30 and not snow >= 0.5 || 0", 1.0),
        ("1 | 1 & 0", 1.0),
        ("(slope = 36) + (snow != 1) + (2 ≤ 1)", 2.0),
        ("smooth(42, 30, 30) + smooth(1, 1, 1) + step(2, 1)", 2.0),
        ("1 / 0 + sqrt(-1) + 0^-1", 0.0),
        ("sin(450) + 25e-2", 1.25),
    ] {
        assert_eq!(value(text), expected, "{text}");
    }
}

#[test]
fn a_mistake_is_named_and_underlined() {
    let deep = format!("{}1", "(".repeat(40));
    let long = format!("{}1é", "1+".repeat(250));
    for (text, underlined, problem) in [
        ("1 + slop", "slop", "did you mean `slope`?"),
        ("smoothstep(1, 2, 3)", "smoothstep", "did you mean `smooth`?"),
        ("min(1, 0,5)", "min", "3 arguments, and it takes 2"),
        ("snow * 0,5", ",", "decimals"),
        ("2 * (1 + snow", "(", "never closes"),
        ("snow)", ")", "closes nothing"),
        ("2 snow", "snow", "needs an operator"),
        ("min(2 snow)", "snow", "needs a comma"),
        ("2snow", "2snow", "not a number"),
        ("snow *", "*", "needs a value after"),
        ("30 < slope < 40", "<", "cannot chain"),
        ("1e30", "1e30", "over the limit"),
        ("snow; } fn main() {", ";", "cannot have"),
        (" ", "", "is empty"),
        (&deep, "(", "nested"),
        (&long, "1é", "500 letters"),
    ] {
        let diagnostic = parse(text).err().expect(text);
        assert!(
            text[diagnostic.span.clone()] == *underlined && diagnostic.problem.contains(problem),
            "{text}: {diagnostic:?}"
        );
    }
}

#[test]
fn the_wgsl_holds_none_of_the_text_and_none_of_the_numbers() {
    let emit = |text: &str| {
        let mut body = String::new();
        let mut numbers = Vec::new();
        parse(text).unwrap().emit(
            |input| format!("input_{input}"),
            &mut body,
            |number| {
                numbers.push(number);
                "number".into()
            },
        );
        (body, numbers)
    };
    let first = emit("MIN(Slope, 777) × 3");
    let second = emit("min(slope,1)*2");
    assert_eq!((first.0, first.1, second.1), (second.0, vec![777.0, 3.0], vec![1.0, 2.0]));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_gives_a_finite_value_or_a_place_in_it(parts in prop::collection::vec(prop::sample::select(&["1e18", "0", "snow", "(", ")", "^", "-", "−", "*", "/", "<", ",", "exp(", "log(", "é", "e", "."][..]), 0..9)) {
        let text = parts.concat();
        match parse(&text) {
            Ok(expression) => prop_assert!(expression.evaluate(|_| -3.0).is_finite()),
            Err(diagnostic) => prop_assert!(text.get(diagnostic.span).is_some()),
        }
    }
}
