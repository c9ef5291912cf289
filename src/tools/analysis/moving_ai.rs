//! Reads the grid maps and queries of the Moving AI pathfinding benchmarks (<https://movingai.com/benchmarks>), and
//! answers the queries with the same search that scripts use.

use std::{path::Path, sync::Arc};

use glam::IVec2;

use lurcher::{
    Diagnostic, Limits,
    nav::grid::{Grid, GridSearch, MAX_SIDE, SearchOutcome, cells},
    project::Location,
};

const OPEN_CELLS: &str = ".GS";
const BLOCKED_CELLS: &str = "@OTW";
/// The line `map`, which ends the header, must be among this many first lines.
const MAX_HEADER_LINES: usize = 8;

/// The contents of a `.map` file.
pub(crate) struct MovingAiMap {
    /// The width and height, in cells.
    pub size: IVec2,
    /// Whether each cell is open, row by row from the top.
    pub open: Vec<bool>,
}

impl MovingAiMap {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let text = read_text(path)?;
        let lines: Vec<_> = text.trim_end().lines().map(str::trim_end).collect();
        let Some(header_end) = lines.iter().take(MAX_HEADER_LINES).position(|line| *line == "map")
        else {
            let message = "a map starts with the lines `type`, `height`, `width` and `map`";
            return Err(error_at_line(path, 0, message.to_owned()));
        };
        let width = parse_side(path, &lines[..header_end], "width")?;
        let height = parse_side(path, &lines[..header_end], "height")?;

        let row_count = lines.len() - header_end - 1;
        if row_count != height {
            let message = format!("the map has {row_count} rows, and its height is {height}");
            return Err(error_at_line(path, lines.len() - 1, message));
        }

        let mut open = Vec::new();
        for (index, row) in lines.iter().enumerate().skip(header_end + 1) {
            check_row(row, width).map_err(|message| error_at_line(path, index, message))?;
            open.extend(row.chars().map(|cell| OPEN_CELLS.contains(cell)));
        }
        Ok(Self { size: IVec2::new(width as i32, height as i32), open })
    }

    /// Reads a `.scen` file of queries on this map, and returns the start and the goal of each.
    pub fn read_queries(&self, path: &Path) -> Result<Vec<[IVec2; 2]>, Diagnostic> {
        let mut queries = Vec::new();
        for (index, line) in read_text(path)?.lines().enumerate() {
            if line.trim().is_empty() || line.starts_with("version") {
                continue;
            }
            let query = self.parse_query(line);
            queries.push(query.map_err(|message| error_at_line(path, index, message))?);
        }
        Ok(queries)
    }

    fn parse_query(&self, line: &str) -> Result<[IVec2; 2], String> {
        // The columns are counted from the end, since the name of the map may have spaces. The last is the length.
        let columns = line.split_whitespace().rev().skip(1).take(6);
        let numbers: Option<Vec<i32>> = columns.map(|column| column.parse().ok()).collect();
        let Some(&[goal_y, goal_x, start_y, start_x, height, width]) = numbers.as_deref() else {
            let message =
                "a query is bucket, map, width, height, start x and y, goal x and y, and length";
            return Err(message.to_owned());
        };

        let ends = [IVec2::new(start_x, start_y), IVec2::new(goal_x, goal_y)];
        let is_inside = |cell: &IVec2| cell.clamp(IVec2::ZERO, self.size - 1) == *cell;
        if IVec2::new(width, height) != self.size || !ends.iter().all(is_inside) {
            return Err(format!(
                "this query does not fit a map of {} by {}",
                self.size.x, self.size.y
            ));
        }
        Ok(ends)
    }

    /// Builds the grid that queries are answered on.
    pub fn prepare(&self) -> MovingAiSearch {
        // A `Grid` has a blocked border, so its cells count from 1.
        let mut grid = Grid::new(self.size);
        for (cell, is_open) in cells(IVec2::ONE, self.size).zip(&self.open) {
            if *is_open {
                grid.set_open(cell, true);
            }
        }
        grid.commit_changes(IVec2::ONE, self.size, Vec::new());
        MovingAiSearch { grid, search: GridSearch::default() }
    }
}

/// A map that is ready to be searched.
pub(crate) struct MovingAiSearch {
    grid: Grid,
    search: GridSearch,
}

impl MovingAiSearch {
    /// Returns the length in cells of the shortest path between two cells of the map, if there is a path.
    pub fn path_length(&mut self, [start, goal]: [IVec2; 2]) -> Option<f64> {
        let outcome = self.search.find(&self.grid, start + 1, goal + 1, false, usize::MAX);
        (outcome == SearchOutcome::Found).then(|| self.search.path_length())
    }
}

/// Returns the number on the line of the `header` that starts with `name`, which is `width` or `height`.
fn parse_side(path: &Path, header: &[&str], name: &str) -> Result<usize, Diagnostic> {
    let number_on = |line: &str| line.strip_prefix(name)?.trim().parse::<u64>().ok();
    let found = header.iter().enumerate().find_map(|(index, line)| Some((index, number_on(line)?)));
    match found {
        Some((index, side)) if side > MAX_SIDE as u64 => {
            let message = format!("a {name} of {side} is past the limit of 4,096 by 4,096");
            Err(error_at_line(path, index, message))
        }
        Some((_, side @ 1..)) => Ok(side as usize),
        _ => Err(error_at_line(path, 0, format!("the map has no `{name}` of 1 or more"))),
    }
}

fn check_row(row: &str, width: usize) -> Result<(), String> {
    let is_cell = |character| OPEN_CELLS.contains(character) || BLOCKED_CELLS.contains(character);
    if let Some(other) = row.chars().find(|character| !is_cell(*character)) {
        return Err(format!("`{other}` is not a cell: `.` is open, and `@` is blocked"));
    }
    if row.len() != width {
        return Err(format!("this row has {} cells, and the width is {width}", row.len()));
    }
    Ok(())
}

fn read_text(path: &Path) -> Result<Arc<str>, Diagnostic> {
    let file = Location::disk(path);
    file.read(Limits::default().file_bytes).map_err(|why| Diagnostic::error(&file.label(), why))
}

/// Returns an error in the file at `path`. `line_index` counts from 0.
fn error_at_line(path: &Path, line_index: usize, message: String) -> Diagnostic {
    let mut error = Diagnostic::error(&Location::disk(path).label(), message);
    error.line = Some(line_index as u32 + 1);
    error
}
