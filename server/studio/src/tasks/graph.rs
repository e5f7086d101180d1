//! Cycles among tasks, which are known here by their positions in the list.

/// A way from one of `starts` back to it, without its last step. `edges` has where each node leads.
pub(super) fn cycle(
    edges: &[Vec<usize>],
    starts: impl IntoIterator<Item = usize>,
) -> Option<Vec<usize>> {
    let mut sources = vec![Vec::new(); edges.len()];
    for (from, all) in edges.iter().enumerate() {
        all.iter().for_each(|&to| sources[to].push(from));
    }
    // Only a node that lies on a cycle or between two needs a walk.
    let (reaches, is_reached) = (reaches_cycle(edges, &sources), reaches_cycle(&sources, edges));
    let mut near = starts.into_iter().filter(|&start| reaches[start] && is_reached[start]);
    near.find_map(|start| cycle_through(edges, start))
}

/// Takes away the nodes that lead nowhere, until none is left that does.
fn reaches_cycle(edges: &[Vec<usize>], sources: &[Vec<usize>]) -> Vec<bool> {
    let mut ways_out = Vec::from_iter(edges.iter().map(Vec::len));
    let mut dead_ends = Vec::from_iter((0..edges.len()).filter(|&node| ways_out[node] == 0));
    while let Some(node) = dead_ends.pop() {
        for &from in &sources[node] {
            ways_out[from] -= 1;
            dead_ends.extend((ways_out[from] == 0).then_some(from));
        }
    }
    ways_out.into_iter().map(|count| count > 0).collect()
}

fn cycle_through(edges: &[Vec<usize>], start: usize) -> Option<Vec<usize>> {
    let (mut came_from, mut unvisited) = (vec![None; edges.len()], vec![start]);
    while let Some(node) = unvisited.pop() {
        for &next in &edges[node] {
            if came_from[next].is_none() {
                came_from[next] = Some(node);
                unvisited.push(next);
            }
        }
    }
    let back = |node: &usize| came_from[*node].filter(|_| *node != start);
    let mut cycle = Vec::from_iter(std::iter::successors(Some(came_from[start]?), back));
    cycle.reverse();
    Some(cycle)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_tasks_near_a_cycle_need_a_walk() {
        let edges = [vec![1], vec![2], vec![1, 3], vec![4], vec![]];
        let sources = [vec![], vec![0, 2], vec![1], vec![2], vec![3]];
        assert_eq!(reaches_cycle(&edges, &sources), [true, true, true, false, false]);
        assert_eq!(reaches_cycle(&sources, &edges), [false, true, true, true, true]);
        assert_eq!((cycle(&edges, [0, 3]), cycle(&edges, [0, 2])), (None, Some(vec![2, 1])));
    }
}
