//! Finds where a character can go, by trying every input in every state that it can get into.

use std::collections::{BTreeSet, HashSet};

use super::{Buttons, Cell, Character, TileMap, Tuning};

const DT: f64 = 1.0 / 60.0;
/// Each input is held for this many ticks.
const TICKS_PER_INPUT: u32 = 2;

/// Returns a character's state, rounded. Only one state is tried among those that round alike.
fn rounded(character: &Character) -> [i16; 5] {
    let Character { x, y, vx, vy, is_grounded, can_cut_jump, .. } = *character;
    let flags = i16::from(is_grounded) + 2 * i16::from(can_cut_jump && vy > 0.0);
    [x * 10.0, y * 5.0, vx * 0.8, vy * 0.7, flags.into()].map(|number| number.round() as i16)
}

/// Returns every cell with a floor that a character can stand in, from `start`. It uses no ladders.
pub fn reachable_cells(map: &TileMap, tuning: &Tuning, start: Cell) -> BTreeSet<Cell> {
    let standing_cells: BTreeSet<Cell> = map.standing_cells().into_iter().collect();
    let mut reached = BTreeSet::new();
    let mut open = std::collections::VecDeque::from([Character::standing_in(start)]);
    let mut seen = HashSet::new();

    while let Some(character) = open.pop_front() {
        for buttons in inputs(&character, tuning) {
            let mut next = character;
            for tick in 0..TICKS_PER_INPUT {
                let jump = buttons.jump.filter(|_| tick == 0);
                next.step(map, tuning, Buttons { jump, ..buttons }, 0.0, DT);
            }
            if tuning.seconds_to_full_speed == 0.0 {
                next.vx = 0.0;
            }
            if next.y < 0.0 || !seen.insert(rounded(&next)) {
                continue;
            }
            let cell = (next.x.floor() as i32, next.y.round() as i32);
            if next.is_grounded && standing_cells.contains(&cell) {
                reached.insert(cell);
            }
            open.push_back(next);
        }
    }
    reached
}

/// Returns each input that makes a difference to a character.
fn inputs(character: &Character, tuning: &Tuning) -> Vec<Buttons> {
    let mut jumps = vec![(None, false)];
    if character.is_grounded {
        let shares: &[f64] =
            if tuning.jump_cut.is_some() { &[1.0] } else { &[0.15, 0.35, 0.5, 0.7, 1.0] };
        jumps.extend(shares.iter().map(|share| (Some(tuning.jump * share), true)));
    } else if character.can_cut_jump && character.vy > 0.0 {
        jumps.push((None, true));
    }

    let mut inputs = Vec::new();
    for run in [-tuning.speed, 0.0, tuning.speed] {
        inputs.extend(jumps.iter().map(|&(jump, hold_jump)| Buttons {
            run,
            jump,
            hold_jump,
            ..Buttons::default()
        }));
    }
    inputs
}
