//! The grid maps and queries of the Moving AI benchmarks, on the search that scripts use.

use std::path::Path;

use glam::IVec2;

use lurcher::{
    Diagnostic, Limits,
    nav::grid::{Grid, GridSearch, MAX_SIDE, SearchOutcome, cells},
    project::Location,
};

/// A map as its file has it. It is public for the benchmarks, and no part of the API.
pub struct Map {
    /// Its width and height.
    pub size: IVec2,
    /// Row by row, from the top.
    pub open: Vec<bool>,
}

/// A map that is ready to be searched.
pub struct Prepared(Grid, GridSearch);

fn read(path: &Path) -> Result<std::sync::Arc<str>, Diagnostic> {
    let file = Location::disk(path);
    file.read(Limits::default().file_bytes).map_err(|why| Diagnostic::error(&file.label(), why))
}

/// `index` counts lines from 0.
fn refusal(path: &Path, index: usize, why: String) -> Diagnostic {
    let mut problem = Diagnostic::error(&Location::disk(path).label(), why);
    problem.line = Some(index as u32 + 1);
    problem
}

#[allow(missing_docs)]
impl Map {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let (text, refuse) = (read(path)?, |index, why| refusal(path, index, why));
        let lines: Vec<_> = text.trim_end().lines().map(str::trim_end).collect();
        let head = lines.iter().take(8).position(|line| *line == "map").ok_or_else(|| {
            refuse(0, "a map starts with the lines `type`, `height`, `width` and `map`".to_owned())
        })?;
        let side = |name: &str| match lines[..head].iter().enumerate().find_map(|(index, line)| {
            Some((index, line.strip_prefix(name)?.trim().parse::<u64>().ok()?))
        }) {
            Some((index, side)) if side > MAX_SIDE as u64 => Err(refuse(
                index,
                format!("a {name} of {side} is past the limit of 4,096 by 4,096"),
            )),
            Some((_, side @ 1..)) => Ok(side as usize),
            _ => Err(refuse(0, format!("the map has no `{name}` of 1 or more"))),
        };
        let (width, height, mut open) = (side("width")?, side("height")?, Vec::new());
        if lines.len() - head - 1 != height {
            return Err(refuse(
                lines.len() - 1,
                format!("the map has {} rows, and its height is {height}", lines.len() - head - 1),
            ));
        }
        for (index, row) in lines.iter().enumerate().skip(head + 1) {
            if let Some(other) = row.chars().find(|cell| !".GS@OTW".contains(*cell)) {
                return Err(refuse(
                    index,
                    format!("`{other}` is not a cell: `.` is open, and `@` is blocked"),
                ));
            } else if row.len() != width {
                return Err(refuse(
                    index,
                    format!("this row has {} cells, and the width is {width}", row.len()),
                ));
            }
            open.extend(row.bytes().map(|cell| b".GS".contains(&cell)));
        }
        Ok(Self { size: IVec2::new(width as i32, height as i32), open })
    }

    /// The start and the goal of each line.
    pub fn queries(&self, path: &Path) -> Result<Vec<[IVec2; 2]>, Diagnostic> {
        let (text, refuse) = (read(path)?, |index, why| refusal(path, index, why));
        let query = |(index, line): (usize, &str)| {
            // From the end, since the name of the map may have spaces.
            let numbers = line
                .split_whitespace()
                .rev()
                .skip(1)
                .take(6)
                .map(|word| word.parse().ok())
                .collect::<Option<Vec<i32>>>();
            let Some(&[y2, x2, y1, x1, height, width]) = numbers.as_deref() else {
                return Err(refuse(index, "a query is bucket, map, width, height, start x and y, goal x and y, and length".to_owned()));
            };
            let ends = [IVec2::new(x1, y1), IVec2::new(x2, y2)];
            let fits = IVec2::new(width, height) == self.size
                && ends.iter().all(|end| end.clamp(IVec2::ZERO, self.size - 1) == *end);
            fits.then_some(ends).ok_or_else(|| {
                refuse(
                    index,
                    format!("this query does not fit a map of {} by {}", self.size.x, self.size.y),
                )
            })
        };
        text.lines()
            .enumerate()
            .filter(|(_, line)| !line.trim().is_empty() && !line.starts_with("version"))
            .map(query)
            .collect()
    }

    pub fn prepare(&self) -> Prepared {
        let mut grid = Grid::new(self.size);
        cells(IVec2::ONE, self.size)
            .zip(&self.open)
            .filter(|(_, is_open)| **is_open)
            .for_each(|(cell, _)| grid.set_open(cell, true));
        grid.settle(IVec2::ONE, self.size, Vec::new());
        Prepared(grid, GridSearch::default())
    }
}

impl Prepared {
    /// Of the shortest path, if there is one.
    pub fn length(&mut self, [from, to]: [IVec2; 2]) -> Option<f64> {
        (self.1.find(&self.0, from + 1, to + 1, false, usize::MAX) == SearchOutcome::Found)
            .then(|| self.1.length())
    }
}
