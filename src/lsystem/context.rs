//! Matching a symbol's neighbours along the plant, which a branch does not come between.

use super::word::{CLOSE, OPEN, Symbol, Word};

pub(super) struct Neighbours<'a> {
    word: &'a Word,
    ignored: &'a [bool],
    /// For a bracket, the place of its partner. For any other symbol, where its numbers start.
    links: Vec<u32>,
    /// Symbols looked at so far. Matching fails once they pass `most_work`.
    pub work: u64,
    most_work: u64,
}

impl<'a> Neighbours<'a> {
    pub fn new(word: &'a Word, ignored: &'a [bool], most_work: u64) -> Self {
        let (mut links, mut open, mut numbers) = (Vec::with_capacity(word.symbols.len()), Vec::new(), 0);
        for (symbol, index) in word.symbols.iter().zip(0..) {
            links.push(numbers);
            numbers += u32::from(symbol.arity);
            if symbol.letter == OPEN {
                open.push(index);
            } else if symbol.letter == CLOSE {
                let partner = open.pop().expect("every successor's brackets pair up");
                (links[partner as usize], links[index as usize]) = (index, partner);
            }
        }
        Self { word, ignored, links, work: 0, most_work }
    }

    /// Whether `pattern` ends just before `place`. The numbers of what it matched are added to `found`, in order.
    pub fn precedes(&mut self, pattern: &[Symbol], mut place: usize, found: &mut Vec<f64>) -> bool {
        let Some((wanted, rest)) = pattern.split_last() else { return true };
        while let Some(symbol) = place.checked_sub(1).and_then(|before| self.look_at(before)) {
            place -= 1;
            match symbol.letter {
                CLOSE => {
                    place = self.links[place] as usize;
                    if wanted.letter == CLOSE && self.branch_precedes(pattern, place, found) {
                        return true;
                    }
                }
                _ if symbol == *wanted => return self.precedes(rest, place, found) && self.take(place, found),
                letter if letter == OPEN || self.ignored[usize::from(letter)] => {}
                _ => return false,
            }
        }
        false
    }

    /// Whether `pattern` starts at `place`. A `]` in it skips the rest of the branch.
    pub fn follows(&mut self, pattern: &[Symbol], mut place: usize, found: &mut Vec<f64>) -> bool {
        let Some((wanted, rest)) = pattern.split_first() else { return true };
        let kept = found.len();
        while let Some(symbol) = self.look_at(place) {
            match symbol.letter {
                OPEN if wanted.letter == OPEN && self.follows(rest, place + 1, found) => return true,
                OPEN => place = self.links[place] as usize,
                CLOSE => return wanted.letter == CLOSE && self.follows(rest, place + 1, found),
                _ if symbol == *wanted => return self.take(place, found) && self.follows(rest, place + 1, found),
                letter if wanted.letter == CLOSE || self.ignored[usize::from(letter)] => {}
                _ => return false,
            }
            found.truncate(kept);
            place += 1;
        }
        false
    }

    /// For a `pattern` that ends with a whole branch, and the word's branch that opens at `place`.
    fn branch_precedes(&mut self, pattern: &[Symbol], place: usize, found: &mut Vec<f64>) -> bool {
        let mut depth = 0;
        let opening = pattern.iter().rposition(|symbol| {
            depth += i32::from(symbol.letter == CLOSE) - i32::from(symbol.letter == OPEN);
            depth == 0
        });
        let kept = found.len();
        let fits = opening.is_some_and(|opening| {
            self.precedes(&pattern[..opening], place, found) && self.follows(&pattern[opening + 1..], place + 1, found)
        });
        found.truncate(if fits { found.len() } else { kept });
        fits
    }

    fn look_at(&mut self, place: usize) -> Option<Symbol> {
        self.work += 1;
        self.word.symbols.get(place).copied().filter(|_| self.work <= self.most_work)
    }

    fn take(&self, place: usize, found: &mut Vec<f64>) -> bool {
        let arity = usize::from(self.word.symbols[place].arity);
        if arity > 0 {
            found.extend_from_slice(&self.word.numbers[self.links[place] as usize..][..arity]);
        }
        true
    }
}
