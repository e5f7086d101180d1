//! Divides the room of one reply among the parts that want it.

/// What one part asks for.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Demand {
    /// The room that it needs to be whole.
    pub(super) want: usize,
    /// The room that it has before any sharing. Floors must not add up to more than the room.
    pub(super) floor: usize,
    /// Whether it comes only as room allows.
    pub(super) optional: bool,
}

impl Demand {
    pub(super) fn of(want: usize) -> Self {
        Self { want, ..Self::default() }
    }
}

/// Gives each demand what it wants, up to one level that is the same for all
/// and as high as the room allows. So a short part is never cut for a long one.
///
/// Optional parts that are cut in any case give way, if that makes all the others whole.
pub(super) fn share(room: usize, demands: &[Demand]) -> Vec<usize> {
    let even = level(room, demands);
    let firm: Vec<Demand> = demands
        .iter()
        .zip(&even)
        .map(|(&demand, &granted)| {
            let yields = demand.optional && granted < demand.want;
            let floor = if yields { demand.floor } else { demand.want };
            Demand { floor, ..demand }
        })
        .collect();
    if firm.iter().map(|demand| demand.floor).sum::<usize>() <= room {
        level(room, &firm)
    } else {
        even
    }
}

fn level(room: usize, demands: &[Demand]) -> Vec<usize> {
    let at =
        |level: usize| demands.iter().map(move |demand| level.max(demand.floor).min(demand.want));
    let (mut fits, mut too_high) = (0, room + 1);
    while too_high - fits > 1 {
        let middle = fits.midpoint(too_high);
        if at(middle).sum::<usize>() <= room {
            fits = middle;
        } else {
            too_high = middle;
        }
    }
    at(fits).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn optional(want: usize) -> Demand {
        Demand { optional: true, ..Demand::of(want) }
    }

    #[test]
    fn long_parts_split_what_short_ones_leave() {
        assert_eq!(share(100, &[500, 10, 45, 900].map(Demand::of)), [30, 10, 30, 30]);
        assert_eq!(share(100, &[60, 40].map(Demand::of)), [60, 40]);
        assert_eq!(share(0, &[60, 40].map(Demand::of)), [0, 0]);
    }

    #[test]
    fn a_floor_is_kept() {
        let pinned = Demand { floor: 50, ..Demand::of(70) };
        assert_eq!(share(100, &[pinned, Demand::of(500), Demand::of(500)]), [50, 25, 25]);
    }

    #[test]
    fn an_optional_part_gives_way_only_when_that_helps() {
        assert_eq!(share(100, &[Demand::of(80), optional(500)]), [80, 20]);
        assert_eq!(share(100, &[Demand::of(500), optional(500)]), [50, 50]);
        assert_eq!(share(100, &[Demand::of(95), optional(10)]), [90, 10]);
    }
}
