//! Choosing the rule for one symbol, and working out its successor's numbers.

use super::context::Neighbours;
use super::grammar::{Grammar, WHOLE_WEIGHT};
use super::overall;
use super::rules::{Formula, Rule, Template};
use super::word::Word;
use crate::expr::Exact;
use crate::random::Random;
use crate::settings::Mistake;

/// In units of a symbol copied. It is a few seconds' worth.
pub(super) const MAX_WORK: u64 = 1_000_000_000;
/// What a rule tried, or a step of an expression, costs in those.
const THOUGHT: u64 = 4;

pub(super) struct Rewriter<'a> {
    grammar: &'a Grammar,
    pub work: u64,
    /// The numbers that the last rule tried has names for.
    named: Vec<f64>,
    random: Random,
    lineage: u32,
    stack: Vec<Exact>,
    fitting: Vec<&'a Rule>,
}

/// The symbol to rewrite.
pub(super) struct Subject<'a, 'b> {
    pub numbers: &'a [f64],
    pub lineage: u32,
    /// With its place among them. Rules with a context need these.
    pub neighbours: Option<(&'a mut Neighbours<'b>, usize)>,
}

impl<'a> Rewriter<'a> {
    /// It is ready for the axiom.
    pub fn new(grammar: &'a Grammar, seed: u32) -> Self {
        let (lineage, random) = (Random::child(seed, 0), Random::new(seed));
        Self { grammar, work: 0, named: Vec::new(), random, lineage, stack: Vec::new(), fitting: Vec::new() }
    }

    /// The rule that applies, if any. Its formulas can then be evaluated.
    pub fn choose(&mut self, rules: &'a [Rule], subject: &mut Subject) -> Result<Option<&'a Rule>, Mistake> {
        (self.lineage, self.random) = (subject.lineage, Random::new(subject.lineage));
        for peers in rules.chunk_by(|a, b| a.rank() == b.rank()) {
            self.fitting.clear();
            for rule in peers {
                if self.binds(rule, subject)
                    && rule.condition.as_ref().map_or(Ok(1.0), |test| self.evaluate(test))? != 0.0
                {
                    self.fitting.push(rule);
                }
            }
            if let Some(rule) = self.draw() {
                self.binds(rule, subject);
                return Ok(Some(rule));
            }
        }
        Ok(None)
    }

    pub fn evaluate(&mut self, formula: &Formula) -> Result<f64, Mistake> {
        let Self { named, random, grammar, stack, .. } = self;
        self.work += THOUGHT * formula.span.len() as u64;
        let answer = formula.expression.exact(stack, |index| match index.checked_sub(named.len()) {
            None => named[index],
            Some(index) => grammar.constants.get(index).map_or_else(|| random.share(), |(_, value)| *value),
        });
        answer.map_err(|fault| Mistake::new(formula.span.clone(), format!("this {fault}")))
    }

    /// Adds the successor of the symbol last chosen for.
    pub fn append(&mut self, successor: &[Template], word: &mut Word) -> Result<(), Mistake> {
        for (template, place) in successor.iter().zip(0..) {
            word.symbols.push(super::word::Symbol { letter: template.letter, arity: template.numbers.len() as u8 });
            for formula in &template.numbers {
                word.numbers.push(self.evaluate(formula)?);
            }
            if self.grammar.is_random {
                word.lineages.push(Random::child(self.lineage, place));
            }
        }
        self.work += successor.len() as u64;
        Ok(())
    }

    pub fn check_work(&self) -> Result<(), Mistake> {
        match self.work > MAX_WORK {
            true => Err(overall(format!("it needs more than the limit of {MAX_WORK} rewritings; grow it less far"))),
            false => Ok(()),
        }
    }

    fn binds(&mut self, rule: &Rule, subject: &mut Subject) -> bool {
        self.work += THOUGHT;
        self.named.clear();
        self.named.extend_from_slice(subject.numbers);
        usize::from(rule.symbol.arity) == subject.numbers.len()
            && subject.neighbours.as_mut().is_none_or(|(neighbours, place)| {
                neighbours.precedes(&rule.left, *place, &mut self.named)
                    && neighbours.follows(&rule.right, *place + 1, &mut self.named)
            })
    }

    /// One of the fitting rules, by weight. A lone rule's weight is its chance of applying at all.
    fn draw(&mut self) -> Option<&'a Rule> {
        match self.fitting[..] {
            [] => return None,
            [rule] => {
                return rule
                    .weight
                    .is_none_or(|weight| weight >= WHOLE_WEIGHT || self.random.share() < weight)
                    .then_some(rule);
            }
            _ => {}
        }
        let given: f64 = self.fitting.iter().filter_map(|rule| rule.weight).sum();
        let unweighted = self.fitting.iter().filter(|rule| rule.weight.is_none()).count() as f64;
        let each = (1.0 - given).max(0.0) / unweighted.max(1.0);
        let mut left = self.random.share() * (given + each * unweighted);
        self.fitting.iter().copied().find(|rule| {
            left -= rule.weight.unwrap_or(each);
            left < 0.0
        })
    }
}
