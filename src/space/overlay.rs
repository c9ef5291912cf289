//! Stacks solid and open shapes, each hiding those before it, and finds what is solid in the end.
//!
//! This is a sweep line, from left to right:
//! 1. Cut the plane into vertical strips, at the left and the right side of every shape.
//! 2. In each strip, walk up through the shapes' edges. A span is solid where the last of the
//!    shapes that contain it is solid.
//! 3. Make a collider of each solid span. A rectangle that continues one from the previous strip
//!    widens that one instead.

use std::collections::{BTreeMap, BTreeSet};

use glam::{FloatExt, Vec2};

use super::Collider;

/// One shape in the stack.
pub(crate) struct OverlayShape {
    pub collider: Collider,
    /// Whether the shape adds solid. If not, it cuts a hole in the shapes before it.
    pub is_solid: bool,
}

/// The y of an edge at the left side and at the right side of a strip.
type EdgeHeights = [f32; 2];

/// Returns the solids that remain when each shape hides all the shapes before it.
///
/// The work grows with the number of times that a shape crosses a strip. Returns `None` if that
/// number exceeds `max_crossings`.
pub(crate) fn overlay(shapes: &[OverlayShape], max_crossings: usize) -> Option<Vec<Collider>> {
    let mut cuts: Vec<f32> =
        shapes.iter().flat_map(|shape| [shape.collider.min.x, shape.collider.max.x]).collect();
    cuts.sort_by(f32::total_cmp);
    cuts.dedup();

    // The shapes that the sweep has not reached yet, with the leftmost last.
    let mut upcoming: Vec<usize> = (0..shapes.len()).collect();
    upcoming.sort_by(|a, b| shapes[*b].collider.min.x.total_cmp(&shapes[*a].collider.min.x));

    let mut solids = Vec::<Collider>::new();
    let mut in_strip = Vec::new();
    let mut crossings = 0;
    // The index in `solids` of each rectangle of the latest strip, by the bits of its bottom and
    // top.
    let mut rectangles = BTreeMap::<[u32; 2], usize>::new();
    for &[left, right] in cuts.array_windows() {
        while let Some(index) = upcoming.pop_if(|index| shapes[*index].collider.min.x <= left) {
            in_strip.push(index);
        }
        in_strip.retain(|index| shapes[*index].collider.max.x > left);
        crossings += in_strip.len();
        if crossings > max_crossings {
            return None;
        }

        let previous_rectangles = std::mem::take(&mut rectangles);
        for [bottom, top] in solid_spans(shapes, &in_strip, [left, right]) {
            let is_rectangle = bottom[0] == bottom[1] && top[0] == top[1];
            let key = [bottom[0], top[0]].map(f32::to_bits);
            if is_rectangle && let Some(&index) = previous_rectangles.get(&key) {
                solids[index].max.x = right;
                rectangles.insert(key, index);
                continue;
            }
            if is_rectangle {
                rectangles.insert(key, solids.len());
            }
            let ends = |edge: EdgeHeights| [Vec2::new(left, edge[0]), Vec2::new(right, edge[1])];
            // If the two edges cross within the strip, the top is raised to meet the bottom.
            let top = [top[0].max(bottom[0]), top[1].max(bottom[1])];
            solids.push(Collider::between(ends(top), ends(bottom)));
        }
    }
    Some(solids)
}

/// Returns the bottom and the top edge of each solid span of one strip. `in_strip` has the indices
/// of the shapes that cross the strip, and `sides` has the strip's left and right x.
fn solid_spans(
    shapes: &[OverlayShape],
    in_strip: &[usize],
    sides: [f32; 2],
) -> Vec<[EdgeHeights; 2]> {
    let mut edges: Vec<(EdgeHeights, usize)> = Vec::with_capacity(2 * in_strip.len());
    for &index in in_strip {
        let [bottom_left, bottom_right, top_right, top_left] = shapes[index].collider.corners();
        for (from, to) in [(bottom_left, bottom_right), (top_left, top_right)] {
            let height = |x: f32| from.y + (to.y - from.y) * f32::inverse_lerp(from.x, to.x, x);
            edges.push((sides.map(height), index));
        }
    }
    let height_sum = |edge: &EdgeHeights| edge[0] + edge[1];
    edges.sort_by(|a, b| height_sum(&a.0).total_cmp(&height_sum(&b.0)));

    let mut spans = Vec::new();
    let mut containing_shapes = BTreeSet::new();
    let mut span_bottom = None;
    for coincident in edges.chunk_by(|a, b| height_sum(&a.0) == height_sum(&b.0)) {
        // The first edge of a shape enters it, and the second leaves it.
        for (_, index) in coincident {
            if !containing_shapes.remove(index) {
                containing_shapes.insert(*index);
            }
        }
        let edge = coincident[0].0;
        if containing_shapes.last().is_some_and(|uppermost| shapes[*uppermost].is_solid) {
            span_bottom.get_or_insert(edge);
        } else if let Some(bottom) = span_bottom.take() {
            spans.push([bottom, edge]);
        }
    }
    spans
}
