//! Divides the room of one reply among the parts that want it.

/// What one part asks for.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Claim {
    /// The room that it needs to be whole.
    pub(super) want: usize,
    /// The room that it has before any sharing. Floors must not add up to more than the room.
    pub(super) floor: usize,
    /// Whether it comes only as room allows.
    pub(super) optional: bool,
}

impl Claim {
    pub(super) fn of(want: usize) -> Self {
        Self { want, ..Self::default() }
    }
}

/// Gives each claim what it wants, up to one level that is the same for all
/// and as high as the room allows. So a short part is never cut for a long one.
///
/// Optional parts that are cut in any case give way, if that makes all the others whole.
pub(super) fn share(room: usize, claims: &[Claim]) -> Vec<usize> {
    let even = level(room, claims);
    let firm: Vec<Claim> = claims
        .iter()
        .zip(&even)
        .map(|(&claim, &granted)| {
            let yields = claim.optional && granted < claim.want;
            let floor = if yields { claim.floor } else { claim.want };
            Claim { floor, ..claim }
        })
        .collect();
    if firm.iter().map(|claim| claim.floor).sum::<usize>() <= room {
        level(room, &firm)
    } else {
        even
    }
}

fn level(room: usize, claims: &[Claim]) -> Vec<usize> {
    let at = |level: usize| claims.iter().map(move |claim| level.max(claim.floor).min(claim.want));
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

    fn optional(want: usize) -> Claim {
        Claim { optional: true, ..Claim::of(want) }
    }

    #[test]
    fn long_parts_split_what_short_ones_leave() {
        assert_eq!(share(100, &[500, 10, 45, 900].map(Claim::of)), [30, 10, 30, 30]);
        assert_eq!(share(100, &[60, 40].map(Claim::of)), [60, 40]);
        assert_eq!(share(0, &[60, 40].map(Claim::of)), [0, 0]);
    }

    #[test]
    fn a_floor_is_kept() {
        let pinned = Claim { floor: 50, ..Claim::of(70) };
        assert_eq!(share(100, &[pinned, Claim::of(500), Claim::of(500)]), [50, 25, 25]);
    }

    #[test]
    fn an_optional_part_gives_way_only_when_that_helps() {
        assert_eq!(share(100, &[Claim::of(80), optional(500)]), [80, 20]);
        assert_eq!(share(100, &[Claim::of(500), optional(500)]), [50, 50]);
        assert_eq!(share(100, &[Claim::of(95), optional(10)]), [90, 10]);
    }
}
