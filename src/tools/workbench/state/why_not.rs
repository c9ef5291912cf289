//! Works out what kept a traced tick from a place at which the script chooses a state.

use std::ops::RangeInclusive;

use crate::tools::analysis::lint::WayIn;
use lurcher::introspect::{ExecutedLine, Explanation};

/// What stood in the way. Each range is of indexes into the explanation's lines.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Hindrance {
    /// These lines decided against it: a condition, with any helpers that it called.
    Condition(RangeInclusive<usize>),
    /// The function returned before it got there, because of these lines.
    EarlierReturn(RangeInclusive<usize>),
    /// The place is in the handler of this event, which did not run.
    NoEvent(String),
    /// The place is in this state, whose function did not run, or whose sequence is at another step.
    OtherState(String),
    /// The place is in some other function that was not called.
    NotCalled,
}

impl Hindrance {
    /// Returns whether some lines that ran are to blame.
    pub fn has_lines(&self) -> bool {
        matches!(self, Self::Condition(_) | Self::EarlierReturn(_))
    }
}

/// Finds what kept the tick from choosing the state at `way`, which is in the file labeled `file`.
pub(crate) fn find_hindrance(explanation: &Explanation, file: &str, way: &WayIn) -> Hindrance {
    let lines = &explanation.lines;
    let is_on_the_way = |line: &ExecutedLine| {
        let is_in_function =
            way.function_lines.as_ref().is_some_and(|own| own.contains(&line.line));
        line.file == file && is_in_function && line.line <= way.line
    };
    let ran: Vec<usize> = (0..lines.len()).filter(|index| is_on_the_way(&lines[*index])).collect();
    let Some(&last) = ran.last() else { return why_not_run(&way.owner) };

    // The last time that some of these lines ran in a row, with all that ran in between.
    let last_pass = |numbers: &RangeInclusive<u32>| {
        let is_among = |index: &&usize| numbers.contains(&lines[**index].line);
        let mut pass = ran.iter().rev().skip_while(|index| !is_among(index)).take_while(is_among);
        let end = *pass.next()?;
        Some(pass.last().map_or(end, |start| *start)..=end)
    };

    let is_guard = way.guards.iter().any(|guard| guard.contains(&lines[last].line));
    let has_return = lines[last]
        .text
        .split(|character: char| !character.is_alphanumeric() && character != '_')
        .any(|word| word == "return");
    if has_return && !is_guard && lines[last].line < way.line {
        let decided = ran.iter().rev().find(|index| !lines[**index].conditions.is_empty());
        return Hindrance::EarlierReturn(decided.map_or(last, |index| *index)..=last);
    }

    let own_line = way.line..=way.line;
    let is_own_line_guarded = way.guards.last().is_some_and(|guard| guard.contains(&way.line));
    let candidates = way.guards.iter().chain((!is_own_line_guarded).then_some(&own_line));
    Hindrance::Condition(candidates.rev().find_map(last_pass).unwrap_or(last..=last))
}

/// `owner` is the part of the script that did not run, such as `guard.on.noise`.
fn why_not_run(owner: &str) -> Hindrance {
    let parts: Vec<&str> = owner.split('.').collect();
    match parts[..] {
        [.., "on", event] => Hindrance::NoEvent(event.to_owned()),
        [.., "states", state] => Hindrance::OtherState(state.to_owned()),
        _ => Hindrance::NotCalled,
    }
}
