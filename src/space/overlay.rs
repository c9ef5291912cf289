//! Lays solid and open shapes over each other, and finds what is solid in the end.

use std::collections::{BTreeMap, BTreeSet};

use glam::{FloatExt, Vec2};

use super::Collider;

/// One shape in a stack of them.
pub(crate) struct Cover {
    pub piece: Collider,
    pub is_solid: bool,
}

/// The heights of an edge at the left and the right of a strip.
type Edge = [f32; 2];

/// The solids that remain where each cover hides all before it. The plane is cut into upright strips, and
/// `None` means that the covers cross those more than `max_crossings` times.
pub(crate) fn overlay(covers: &[Cover], max_crossings: usize) -> Option<Vec<Collider>> {
    let mut cuts: Vec<f32> =
        covers.iter().flat_map(|cover| [cover.piece.min.x, cover.piece.max.x]).collect();
    cuts.sort_by(f32::total_cmp);
    cuts.dedup();
    // The leftmost is last.
    let mut waiting: Vec<usize> = (0..covers.len()).collect();
    waiting.sort_by(|a, b| covers[*b].piece.min.x.total_cmp(&covers[*a].piece.min.x));

    let (mut solids, mut crossing, mut crossings) = (Vec::<Collider>::new(), Vec::new(), 0);
    // The rectangles that end at this strip's left, by their heights. One that goes on is made wider.
    let mut rectangles = BTreeMap::<[u32; 2], usize>::new();
    for &[left, right] in cuts.array_windows() {
        while let Some(index) = waiting.pop_if(|index| covers[*index].piece.min.x <= left) {
            crossing.push(index);
        }
        crossing.retain(|index| covers[*index].piece.max.x > left);
        crossings += crossing.len();
        if crossings > max_crossings {
            return None;
        }
        let before = std::mem::take(&mut rectangles);
        for [bottom, top] in solid_spans(covers, &crossing, [left, right]) {
            let is_rectangle = bottom[0] == bottom[1] && top[0] == top[1];
            let heights = [bottom[0], top[0]].map(f32::to_bits);
            let index = match before.get(&heights).filter(|_| is_rectangle) {
                Some(&index) => {
                    solids[index].max.x = right;
                    index
                }
                None => {
                    let line = |edge: Edge| [Vec2::new(left, edge[0]), Vec2::new(right, edge[1])];
                    // Edges that cross within the strip are cut off where they meet its sides.
                    let top = [top[0].max(bottom[0]), top[1].max(bottom[1])];
                    solids.push(Collider::between(line(top), line(bottom)));
                    solids.len() - 1
                }
            };
            if is_rectangle {
                rectangles.insert(heights, index);
            }
        }
    }
    Some(solids)
}

/// The bottom and the top of each solid part of one strip. `crossing` are the covers that span it.
fn solid_spans(covers: &[Cover], crossing: &[usize], sides: [f32; 2]) -> Vec<[Edge; 2]> {
    let mut edges: Vec<(Edge, usize)> = Vec::with_capacity(2 * crossing.len());
    for &index in crossing {
        let [bottom_left, bottom_right, top_right, top_left] = covers[index].piece.corners();
        for (from, to) in [(bottom_left, bottom_right), (top_left, top_right)] {
            let height = |x: f32| from.y + (to.y - from.y) * f32::inverse_lerp(from.x, to.x, x);
            edges.push((sides.map(height), index));
        }
    }
    let middle = |edge: &Edge| edge[0] + edge[1];
    edges.sort_by(|a, b| middle(&a.0).total_cmp(&middle(&b.0)));

    let (mut spans, mut inside, mut bottom) = (Vec::new(), BTreeSet::new(), None);
    for level in edges.chunk_by(|a, b| middle(&a.0) == middle(&b.0)) {
        for (_, index) in level {
            if !inside.remove(index) {
                inside.insert(*index);
            }
        }
        let edge = level[0].0;
        if inside.last().is_some_and(|uppermost| covers[*uppermost].is_solid) {
            bottom.get_or_insert(edge);
        } else if let Some(bottom) = bottom.take() {
            spans.push([bottom, edge]);
        }
    }
    spans
}
