//! Timed grammars, in which each symbol is rewritten when it reaches its rule's age.
//!
//! For drawing, a rule's successors grow from nothing while the symbol that they replace shrinks away,
//! so no grammar's plant jumps when a rule fires.

use super::grammar::Grammar;
use super::rewrite::{Rewriter, Subject};
use super::rules::Template;
use super::word::{Letter, Word};
use super::{MAX_DRAWN, overall};
use crate::settings::Mistake;

/// Rules that may fire one after another with no time between them.
const MAX_INSTANT_RULES: u32 = 1000;
/// A timed symbol costs about as much as copying this many.
const WORK: u64 = 40;

/// A symbol whose fate is still to be worked out.
struct Pending {
    letter: Letter,
    numbers: Vec<f64>,
    lineage: u32,
    /// When it appeared, and its age then.
    born: f64,
    first_age: Option<f64>,
    /// How long it takes to reach its size. The axiom's symbols take their own lifetimes.
    growing: Option<f64>,
    instant_rules: u32,
}

pub(super) fn grow(grammar: &Grammar, time: f64, seed: u32, is_drawn: bool) -> Result<Word, Mistake> {
    if !(0.0..=1e9).contains(&time) {
        return Err(overall(format!("the time must be from 0 to 1e9, not {time}")));
    }
    let (mut rewriter, mut word, mut pending) = (Rewriter::new(grammar, seed), Word::default(), Vec::new());
    give_birth(&mut rewriter, &grammar.axiom, (0.0, grammar.style.growth, 0), &mut pending)?;
    while let Some(symbol) = pending.pop() {
        let subject = &mut Subject { numbers: &symbol.numbers, lineage: symbol.lineage, neighbours: None };
        let rule = rewriter.choose(&grammar.rules[usize::from(symbol.letter)], subject)?;
        let terminal = rule.and_then(|rule| rule.lifetime.as_ref()).map(|age| rewriter.evaluate(age)).transpose()?;
        let life = terminal.map(|terminal| (terminal - symbol.first_age.unwrap_or(0.0)).max(0.0));
        let grown = |since: f64, growing: f64| ease((time - since) / growing.max(1e-9));
        let mut growth = grown(symbol.born, symbol.growing.or(life).unwrap_or(1.0));

        // Sums of lifetimes round, and a rule that is due at exactly this time has fired.
        let fired = rule.zip(life).filter(|(_, life)| symbol.born + life <= time * (1.0 + 1e-12));
        if let Some((rule, life)) = fired {
            let instant_rules = if life < 1e-9 { symbol.instant_rules + 1 } else { 0 };
            if instant_rules > MAX_INSTANT_RULES {
                return Err(Mistake::new(
                    rule.span.clone(),
                    "this fires for ever with no time passing; start its symbols younger",
                ));
            }
            let growing =
                grammar.style.growth.or(Some(life).filter(|life| *life > 0.0)).or(symbol.growing).unwrap_or(1.0);
            give_birth(
                &mut rewriter,
                &rule.successor,
                (symbol.born + life, Some(growing), instant_rules),
                &mut pending,
            )?;
            growth *= 1.0 - grown(symbol.born + life, growing);
        }
        if fired.is_none() || (is_drawn && growth > 0.0) {
            word.push(symbol.letter, &symbol.numbers);
            word.lineages.push(symbol.lineage);
            word.ages.push(symbol.first_age.map(|age| age + (time - symbol.born).max(0.0)));
            word.growths.push(growth);
        }
        rewriter.work += WORK;
        rewriter.check_work()?;
        if (word.symbols.len() + pending.len()).max(word.numbers.len() / 4) > MAX_DRAWN {
            return Err(overall(format!(
                "the word is too long: it grows past the limit of {MAX_DRAWN} symbols; take an earlier time"
            )));
        }
    }
    Ok(word)
}

/// Stacks a successor so that its first symbol comes off first.
fn give_birth(
    rewriter: &mut Rewriter,
    successor: &[Template],
    (born, growing, instant_rules): (f64, Option<f64>, u32),
    pending: &mut Vec<Pending>,
) -> Result<(), Mistake> {
    let (mut word, start) = (Word::default(), pending.len());
    rewriter.append(successor, &mut word)?;
    for (place, ((letter, numbers, _), template)) in word.iter().zip(successor).enumerate() {
        let first_age = template.age.as_ref().map(|age| rewriter.evaluate(age)).transpose()?;
        let (numbers, lineage) = (numbers.to_vec(), word.lineage(place));
        pending.push(Pending { letter, numbers, lineage, born, first_age, growing, instant_rules });
    }
    pending[start..].reverse();
    Ok(())
}

fn ease(share: f64) -> f32 {
    let share = share.clamp(0.0, 1.0);
    (share * share * (3.0 - 2.0 * share)) as f32
}
