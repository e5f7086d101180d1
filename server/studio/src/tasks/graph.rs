//! Cycles among tasks, which are known here by their positions in the list.

/// For each node, whether it lies on a cycle or between two. This takes one pass over the edges.
pub(super) fn near_cycles(nodes: usize, edges: &[(usize, usize)]) -> Vec<bool> {
    let reaches = reaches_cycle(nodes, edges.iter().copied());
    let is_reached = reaches_cycle(nodes, edges.iter().map(|&(from, to)| (to, from)));
    reaches.into_iter().zip(is_reached).map(|(reaches, is_reached)| reaches && is_reached).collect()
}

/// Takes away the nodes that lead nowhere, until none is left that does.
fn reaches_cycle(nodes: usize, edges: impl Iterator<Item = (usize, usize)>) -> Vec<bool> {
    let (mut ways_out, mut sources) = (vec![0_usize; nodes], vec![Vec::new(); nodes]);
    for (from, to) in edges {
        ways_out[from] += 1;
        sources[to].push(from);
    }
    let mut dead_ends = Vec::from_iter((0..nodes).filter(|&node| ways_out[node] == 0));
    while let Some(node) = dead_ends.pop() {
        for from in std::mem::take(&mut sources[node]) {
            ways_out[from] -= 1;
            dead_ends.extend((ways_out[from] == 0).then_some(from));
        }
    }
    ways_out.into_iter().map(|count| count > 0).collect()
}

/// A way from `start` back to it, without its last step. It is empty if there is none.
pub(super) fn cycle_through<I: Iterator<Item = usize>>(
    nodes: usize,
    start: usize,
    leads_to: impl Fn(usize) -> I,
) -> Vec<usize> {
    let (mut came_from, mut unvisited) = (vec![None; nodes], vec![start]);
    while let Some(node) = unvisited.pop() {
        for next in leads_to(node) {
            if came_from[next].is_none() {
                came_from[next] = Some(node);
                unvisited.push(next);
            }
        }
    }
    let back = |node: &usize| came_from[*node].filter(|_| *node != start);
    let mut cycle = Vec::from_iter(std::iter::successors(came_from[start], back));
    cycle.reverse();
    cycle
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_tasks_near_a_cycle_need_a_walk() {
        let edges = [(0, 1), (1, 2), (2, 3), (3, 2), (3, 4), (4, 5)];
        assert_eq!(near_cycles(6, &edges), [false, false, true, true, false, false]);
        assert_eq!(near_cycles(5, &[(0, 1), (1, 2), (2, 3), (3, 4)]), [false; 5]);
    }
}
