//! Tells which regular expressions a backtracking engine is sure to finish quickly on a short name.

/// Each multiplies the work by the length of the name.
const MAX_REPEATS: usize = 3;
/// Each doubles the work.
const MAX_CHOICES: usize = 12;
/// The two multiply, so each repeat uses up some of the choices.
const CHOICES_PER_REPEAT: usize = 3;
/// A count as in `{20}` is gone through even where what it repeats matches no text.
const MAX_COUNT_DIGITS: usize = 2;

#[derive(Clone, Copy, Default)]
struct Cost {
    repeats: usize,
    choices: usize,
}

#[derive(Default)]
struct Group {
    is_lookaround: bool,
    alternatives: usize,
    /// Of the alternative being read.
    current: Cost,
    /// Of the worst alternative before it.
    worst: Cost,
}

impl Group {
    fn end_alternative(&mut self) {
        let Cost { repeats, choices } = std::mem::take(&mut self.current);
        self.worst = Cost { repeats: repeats.max(self.worst.repeats), choices: choices.max(self.worst.choices) };
        self.alternatives += 1;
    }
}

pub fn is_bounded(pattern: &str) -> bool {
    let mut open = vec![Group::default()];
    let mut rest = pattern.chars();
    // Repeating a group that can match one text in several ways takes exponential time.
    let mut after_ambiguous_group = false;
    while let Some(character) = rest.next() {
        let was_ambiguous = std::mem::take(&mut after_ambiguous_group);
        let depth = open.len();
        let group = &mut open[depth - 1];
        match character {
            '\\' => drop(rest.next()),
            '[' => skip_class(&mut rest),
            '|' => group.end_alternative(),
            '*' | '+' | '{' if was_ambiguous => return false,
            '{' if rest.clone().take_while(char::is_ascii_digit).count() > MAX_COUNT_DIGITS => return false,
            '*' | '+' | '{' => group.current.repeats += 1,
            '?' => group.current.choices += 1,
            '(' => {
                let is_lookaround = ["?=", "?!", "?<=", "?<!"].iter().any(|mark| rest.as_str().starts_with(mark));
                rest = rest.as_str().strip_prefix('?').unwrap_or(rest.as_str()).chars();
                open.push(Group { is_lookaround, ..Group::default() });
            }
            ')' if depth > 1 => {
                group.end_alternative();
                let choices = group.worst.choices + group.alternatives.next_power_of_two().ilog2() as usize;
                let repeats = group.worst.repeats;
                after_ambiguous_group = !group.is_lookaround && repeats + choices > 0 || was_ambiguous;
                let is_lookaround = group.is_lookaround;
                open.pop();
                let is_outermost_lookaround = is_lookaround && open.iter().all(|outer| !outer.is_lookaround);
                let outer = &mut open[depth - 2].current;
                outer.repeats += repeats;
                // The engine never comes back into a lookaround, so its choices add nothing outside.
                // Those of nested ones multiply.
                outer.choices += if is_outermost_lookaround && choices <= MAX_CHOICES / 2 { 0 } else { choices };
            }
            _ => {}
        }
    }
    open.iter_mut().all(|group| {
        group.end_alternative();
        let Cost { repeats, choices } = group.worst;
        repeats <= MAX_REPEATS && repeats * CHOICES_PER_REPEAT + choices <= MAX_CHOICES
    })
}

fn skip_class(rest: &mut std::str::Chars) {
    while let Some(character) = rest.next().filter(|&character| character != ']') {
        if character == '\\' {
            rest.next();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_patterns_are_bounded_and_explosive_ones_are_not() {
        for pattern in ["mcp__.*__write.*|a.*|b.*|c.*", "^((?!Bash|Edit).)*$", "(Edit|Write)?[(*+]+"] {
            assert!(is_bounded(pattern), "{pattern}");
        }
        let nested = format!("{}x{}", "(?=.?.?.?.?".repeat(9), ")".repeat(9));
        for pattern in [
            r"^(\w+)*-$",
            "(a|a)+$",
            "((a*))*b",
            ".*.*.*.*x",
            &"a?".repeat(30),
            "(^){999999999}",
            &nested,
            ".*.*.*.?.?.?.?x",
        ] {
            assert!(!is_bounded(pattern), "{pattern}");
        }
    }
}
