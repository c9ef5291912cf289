//! A layout is a tree of tiles. Each is either split in two, or holds panes as tabs.

use egui::Vec2;
use serde::{Deserialize, Serialize};

use super::Pane;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum LayoutTile {
    /// There is always at least one pane, and `active` is among them.
    Tabs { panes: Vec<Pane>, active: Pane },
    /// The first half is the left or the upper one, and has `share` of the room.
    Split { direction: Direction, share: f32, halves: Box<[LayoutTile; 2]> },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Direction {
    /// Side by side.
    Across,
    /// One above the other.
    Down,
}

/// Where a pane goes, in relation to another pane's tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum DockSide {
    /// It becomes another of the tile's tabs.
    Tab,
    Left,
    Right,
    Above,
    Below,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum LayoutChange {
    /// Brings a pane's tab to the front. If the layout lacks the pane, it is added in a fitting place.
    Reveal(Pane),
    Close(Pane),
    Move {
        pane: Pane,
        beside: Pane,
        side: DockSide,
    },
    /// Sets the share of the split that is reached from the root by taking these halves.
    Resize {
        path: Vec<usize>,
        share: f32,
    },
}

impl Direction {
    /// Returns the index of the coordinate that the split divides.
    pub(super) fn axis(self) -> usize {
        usize::from(self == Self::Down)
    }
}

impl LayoutTile {
    pub(super) fn tabs<const COUNT: usize>(panes: [Pane; COUNT]) -> Self {
        Self::Tabs { active: panes[0], panes: panes.into() }
    }

    pub(super) fn split(direction: Direction, share: f32, halves: [Self; 2]) -> Self {
        Self::Split { direction, share, halves: Box::new(halves) }
    }

    /// Returns every pane, whether or not its tab is in front.
    pub fn panes(&self) -> Vec<Pane> {
        match self {
            Self::Tabs { panes, .. } => panes.clone(),
            Self::Split { halves, .. } => halves.iter().flat_map(Self::panes).collect(),
        }
    }

    /// Returns whether the pane's tab is in front.
    pub fn shows(&self, pane: Pane) -> bool {
        match self {
            Self::Tabs { active, .. } => *active == pane,
            Self::Split { halves, .. } => halves.iter().any(|half| half.shows(pane)),
        }
    }

    /// Returns whether this is a whole layout that can be shown. One that comes from a file need not be.
    pub fn is_valid(&self) -> bool {
        let panes = self.panes();
        let is_repeated = (1..panes.len()).any(|index| panes[..index].contains(&panes[index]));
        panes.contains(&Pane::Arena) && !is_repeated && self.has_valid_parts()
    }

    fn has_valid_parts(&self) -> bool {
        match self {
            Self::Tabs { panes, active } => panes.contains(active),
            Self::Split { share, halves, .. } => {
                (0.0..=1.0).contains(share) && halves.iter().all(Self::has_valid_parts)
            }
        }
    }

    pub(super) fn min_size(&self) -> Vec2 {
        match self {
            Self::Tabs { active, .. } => active.min_size(),
            Self::Split { direction, halves, .. } => {
                let [first, second] = halves.each_ref().map(Self::min_size);
                let mut size = first.max(second);
                size[direction.axis()] = (first + second)[direction.axis()];
                size
            }
        }
    }

    pub fn apply(&mut self, change: LayoutChange) {
        match change {
            LayoutChange::Reveal(pane) => self.reveal(pane),
            LayoutChange::Close(pane) if pane.can_be_closed() => self.remove(pane),
            LayoutChange::Close(_) => {}
            LayoutChange::Move { pane, beside, side } => {
                if pane != beside && self.tabs_with(beside).is_some() {
                    self.remove(pane);
                    self.insert(pane, beside, side, 0.5);
                }
            }
            LayoutChange::Resize { path, share } => self.resize(&path, share),
        }
    }

    fn tabs_with(&mut self, pane: Pane) -> Option<&mut Self> {
        match self {
            Self::Tabs { panes, .. } => panes.contains(&pane).then_some(self),
            Self::Split { halves, .. } => halves.iter_mut().find_map(|half| half.tabs_with(pane)),
        }
    }

    fn reveal(&mut self, pane: Pane) {
        if let Some(Self::Tabs { active, .. }) = self.tabs_with(pane) {
            *active = pane;
            return;
        }
        let (companions, side_of_arena, share): (&[Pane], _, _) = match pane {
            Pane::Code => (&[], DockSide::Left, 0.38),
            Pane::Inspector | Pane::Tools => (&[], DockSide::Right, 0.2),
            Pane::Bodies | Pane::States => {
                (&[Pane::Bodies, Pane::States, Pane::Inspector], DockSide::Right, 0.2)
            }
            Pane::Timeline => (&[], DockSide::Below, 0.27),
            _ => (&[Pane::Console, Pane::Tests, Pane::Plot, Pane::Why], DockSide::Below, 0.3),
        };
        match companions.iter().find(|companion| self.panes().contains(companion)) {
            Some(companion) => self.insert(pane, *companion, DockSide::Tab, share),
            None => self.insert(pane, Pane::Arena, side_of_arena, share),
        }
    }

    /// Puts `pane` beside another. If that splits a tile, the pane gets `share` of its room.
    fn insert(&mut self, pane: Pane, beside: Pane, side: DockSide, share: f32) {
        let Some(tile) = self.tabs_with(beside) else { return };
        if let (DockSide::Tab, Self::Tabs { panes, active }) = (side, &mut *tile) {
            panes.push(pane);
            *active = pane;
            return;
        }
        let direction = if matches!(side, DockSide::Left | DockSide::Right) {
            Direction::Across
        } else {
            Direction::Down
        };
        *tile = if matches!(side, DockSide::Left | DockSide::Above) {
            Self::split(direction, share, [Self::tabs([pane]), tile.clone()])
        } else {
            Self::split(direction, 1.0 - share, [tile.clone(), Self::tabs([pane])])
        };
    }

    /// Takes a pane out, unless it is the only one. A tile that it leaves empty gives its room to the other half.
    fn remove(&mut self, pane: Pane) {
        match self {
            Self::Tabs { panes, active } if panes.len() > 1 => {
                panes.retain(|other| *other != pane);
                if *active == pane {
                    *active = panes[0];
                }
            }
            Self::Tabs { .. } => {}
            Self::Split { halves, .. } => {
                match halves.iter().position(|half| half.panes() == [pane]) {
                    Some(emptied) => *self = halves[1 - emptied].clone(),
                    None => halves.iter_mut().for_each(|half| half.remove(pane)),
                }
            }
        }
    }

    fn resize(&mut self, path: &[usize], new_share: f32) {
        if let Self::Split { share, halves, .. } = self {
            match path.split_first() {
                Some((half, rest)) => halves[*half].resize(rest, new_share),
                None => *share = new_share.clamp(0.0, 1.0),
            }
        }
    }
}
