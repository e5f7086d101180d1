//! Lays the task graph out in columns, so that every arrow points right and passes no box.
//!
//! A file edited by hand may hold cycles and unknown ids: those arrows are left out.

use hermes_studio_core::tasks::Task;
use std::collections::{BTreeMap, BTreeSet};

pub(super) const BOX_WIDTH: i32 = 176;
pub(super) const BOX_HEIGHT: i32 = 66;
/// The distance from one column to the next.
pub(super) const STEP: i32 = BOX_WIDTH + 36;
const GAP: i32 = 12;
/// The upper limit on the tasks that are drawn. A set of them must fit in the bits of a `u64`.
const MAX_DRAWN: usize = 60;
/// The upper limit on the boxes in a column. Further boxes move to the right.
const COLUMN_BOXES: usize = 8;
/// Tasks with no arrow go beneath the others, in rows this long.
const ROW_BOXES: usize = 5;

#[derive(Default)]
pub(super) struct Layout {
    /// A task's index in the list, and its box's top left corner.
    pub(super) boxes: Vec<(usize, i32, i32)>,
    /// Where an arrow leaves a box, and its height in each column up to its target's.
    pub(super) arrows: Vec<(i32, Vec<i32>)>,
    pub(super) width: i32,
    pub(super) height: i32,
}

/// A box, or a lane that an arrow takes through a column.
struct Slot {
    task: Option<usize>,
    column: usize,
    from: Vec<usize>,
    middle: i32,
}

pub(super) fn layout(tasks: &[Task]) -> Layout {
    let index_of: BTreeMap<_, _> = (tasks.iter().map(|task| &task.id)).zip(0_usize..).collect();
    let known =
        |task: &Task| task.depends_on.iter().filter_map(|id| index_of.get(id).copied()).collect();
    let needs: Vec<BTreeSet<usize>> = tasks.iter().map(known).collect();
    let chosen = choose_tasks(tasks, &needs);
    let parents = direct_dependencies(&chosen, &needs);
    let is_linked = |node: usize| {
        !parents[node].is_empty() || parents.iter().flatten().any(|parent| *parent == node)
    };

    let (mut slots, mut routes, mut unlinked) = (Vec::<Slot>::new(), Vec::new(), Vec::new());
    let (mut slot_of, mut filled) = (vec![0; chosen.len()], [0; MAX_DRAWN + 1]);
    for (node, &task) in chosen.iter().enumerate() {
        if !is_linked(node) {
            unlinked.push(task);
            continue;
        }
        let after = parents[node].iter().map(|parent| slots[slot_of[*parent]].column + 1).max();
        let column = (after.unwrap_or(0)..MAX_DRAWN)
            .find(|column| filled[*column] < COLUMN_BOXES)
            .unwrap_or(MAX_DRAWN);
        filled[column] += 1;
        let mut from = Vec::new();
        for parent in &parents[node] {
            let mut route = vec![slot_of[*parent]];
            for column in slots[route[0]].column + 1..column {
                // Arrows from one box share their lanes.
                let last = route[route.len() - 1];
                let shared =
                    slots.iter().position(|slot| slot.task.is_none() && slot.from == [last]);
                route.push(shared.unwrap_or_else(|| {
                    slots.push(Slot { task: None, column, from: vec![last], middle: 0 });
                    slots.len() - 1
                }));
            }
            from.extend(route.last());
            routes.push((route, node));
        }
        slot_of[node] = slots.len();
        slots.push(Slot { task: Some(task), column, from, middle: 0 });
    }

    let columns = slots.iter().map(|slot| slot.column + 1).max().unwrap_or(0);
    let (top, mut layout) = (arrange_columns(&mut slots, columns), Layout::default());
    let left = |slot: &Slot| slot.column as i32 * STEP;
    let corner = |slot: &Slot| Some((slot.task?, left(slot), slot.middle - BOX_HEIGHT / 2));
    layout.boxes.extend(slots.iter().filter_map(corner));
    for (route, node) in routes {
        let heights = route.iter().chain([&slot_of[node]]).map(|slot| slots[*slot].middle);
        layout.arrows.push((left(&slots[route[0]]) + BOX_WIDTH, heights.collect()));
    }
    for (place, task) in unlinked.into_iter().enumerate() {
        let (column, row) = ((place % ROW_BOXES) as i32, (place / ROW_BOXES) as i32);
        layout.boxes.push((task, column * STEP, top + row * (BOX_HEIGHT + GAP)));
    }
    for (_, x, y) in &layout.boxes {
        layout.width = layout.width.max(x + BOX_WIDTH);
        layout.height = layout.height.max(y + BOX_HEIGHT).max(top - GAP);
    }
    layout
}

/// The tasks to draw, each after those that it needs. If not all fit: the open ones that come
/// first, and then the finished ones that come last.
fn choose_tasks(tasks: &[Task], needs: &[BTreeSet<usize>]) -> Vec<usize> {
    let (mut order, mut seen) = (Vec::new(), vec![false; tasks.len()]);
    let mut stack: Vec<_> = (0..tasks.len()).rev().map(|task| (task, false)).collect();
    while let Some((task, expanded)) = stack.pop() {
        if expanded {
            order.push(task);
        } else if !std::mem::replace(&mut seen[task], true) {
            stack.push((task, true));
            stack.extend(needs[task].iter().rev().map(|need| (*need, false)));
        }
    }
    let open = order.iter().filter(|task| tasks[**task].is_open());
    let finished = order.iter().rev().filter(|task| !tasks[**task].is_open());
    let chosen: BTreeSet<usize> = open.chain(finished).take(MAX_DRAWN).copied().collect();
    order.retain(|task| chosen.contains(task));
    order
}

/// For each chosen task, the earlier ones that it needs and that no other arrow already implies.
fn direct_dependencies(chosen: &[usize], needs: &[BTreeSet<usize>]) -> Vec<Vec<usize>> {
    let mut ancestors = vec![0_u64; chosen.len()];
    let parents = |(node, task): (usize, &usize)| {
        let mut parents = Vec::new();
        for earlier in (0..node).rev() {
            if needs[*task].contains(&chosen[earlier]) && ancestors[node] & (1 << earlier) == 0 {
                ancestors[node] |= ancestors[earlier] | (1 << earlier);
                parents.push(earlier);
            }
        }
        parents
    };
    chosen.iter().enumerate().map(parents).collect()
}

/// Orders each column by the mean height of what leads to it, and centres it.
/// Returns the height of the tallest column.
fn arrange_columns(slots: &mut [Slot], columns: usize) -> i32 {
    let size = |slot: &Slot| GAP + if slot.task.is_some() { BOX_HEIGHT } else { 0 };
    let mut heights = vec![0; columns];
    slots.iter().for_each(|slot| heights[slot.column] += size(slot));
    let tallest = heights.iter().copied().max().unwrap_or(0);
    for (column, height) in heights.into_iter().enumerate() {
        let mut here: Vec<_> =
            (0..slots.len()).filter(|slot| slots[*slot].column == column).collect();
        here.sort_by_cached_key(|slot| {
            let from = &slots[*slot].from;
            from.iter().map(|from| slots[*from].middle).sum::<i32>() / from.len().max(1) as i32
        });
        let mut top = (tallest - height) / 2;
        for slot in here {
            slots[slot].middle = top + (size(&slots[slot]) - GAP) / 2;
            top += size(&slots[slot]);
        }
    }
    tallest
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn graph(count: usize, needs: impl Fn(usize) -> Vec<usize>) -> Vec<Task> {
        let task = |n: usize| {
            let needs: Vec<_> = needs(n).iter().map(usize::to_string).collect();
            let task =
                json!({"id": n.to_string(), "title": "", "status": "todo", "depends_on": needs});
            serde_json::from_value(task).unwrap()
        };
        (0..count).map(task).collect()
    }

    #[test]
    fn no_box_overlaps_another_or_lies_under_an_arrow() {
        let shapes: [fn(usize) -> Vec<usize>; 6] = [
            |_| vec![],
            |_| vec![0],
            |n| vec![n + 1],
            |n| vec![n / 2, n / 3],
            |n| vec![n * 7 % 41, n * 13 % 29, 9_999],
            |n| (0..n.min(70)).collect(),
        ];
        for (shape, count) in shapes.into_iter().flat_map(|shape| [(shape, 45), (shape, 2_000)]) {
            let drawn = layout(&graph(count, shape));
            assert_eq!(drawn.boxes.len(), count.min(MAX_DRAWN));
            let covers = |x, y| {
                let is_over = |corner: &&(_, i32, i32)| {
                    corner.1 == x && (corner.2..=corner.2 + BOX_HEIGHT).contains(&y)
                };
                drawn.boxes.iter().filter(is_over).count()
            };
            assert!(drawn.boxes.iter().all(|(_, x, y)| covers(*x, *y) == 1));
            for (start, heights) in &drawn.arrows {
                for (step, y) in heights.iter().enumerate() {
                    let is_end = step == 0 || step == heights.len() - 1;
                    assert_eq!(
                        covers(start - BOX_WIDTH + step as i32 * STEP, *y),
                        usize::from(is_end)
                    );
                }
            }
        }
    }

    #[test]
    fn an_implied_arrow_is_not_drawn() {
        let drawn = layout(&graph(4, |n| (0..n).collect()));
        assert_eq!(drawn.arrows.len(), 3);
        assert!(drawn.boxes.iter().all(|(task, x, _)| *x == *task as i32 * STEP));
    }
}
