//! Runs the emitted program as the kernel would, and compares its verdicts with the list's.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

const KILL: u32 = 0x8000_0000;
const ALLOW: u32 = 0x7fff_0000;
const ERRNO: u32 = 0x0005_0000;
const X32: u32 = 1 << 30;
const I386: u32 = 0x4000_0003;

/// Classic BPF over `struct seccomp_data`. The opcodes are written out, not taken from the emitter.
fn run(program: &BpfProgram, architecture: u32, number: u32, arguments: [u64; 6]) -> u32 {
    let mut data = [number.to_ne_bytes(), architecture.to_ne_bytes(), [0; 4], [0; 4]].concat();
    data.extend(arguments.iter().flat_map(|argument| argument.to_ne_bytes()));
    let (mut word, mut next) = (0, 0);
    loop {
        let sock_filter { code, jt, jf, k } = program[next];
        next += 1;
        match code {
            0x20 => word = u32::from_ne_bytes(data[k as usize..][..4].try_into().unwrap()),
            0x54 => word &= k,
            0x15 => next += usize::from(if word == k { jt } else { jf }),
            0x06 => return k,
            _ => panic!("unknown instruction {code:#x}"),
        }
    }
}

/// Tries every number up to 1,023, with the `noise` and with arguments that meet each alternative.
fn agrees(list: &Seccomp, noise: &[[u64; 6]]) {
    let (program, native) = (list.compile().unwrap(), architecture().unwrap());
    let otherwise = if list.denies { ERRNO | libc::EPERM as u32 } else { KILL };
    let names = list.allowed.keys().chain(list.answered.keys());
    let names = BTreeMap::from_iter(names.map(|name| (number(name).unwrap(), name.as_str())));
    for number in 0..1024 {
        let name = names.get(&number).copied().unwrap_or_default();
        let alternatives = list.allowed.get(name);
        let mut tried = noise.to_vec();
        for tests in alternatives.into_iter().flatten() {
            let mut met = noise[0];
            for test in tests {
                let argument = &mut met[usize::from(test.index)];
                *argument = *argument & !u64::from(test.mask) | u64::from(test.value);
            }
            tried.push(met);
            // Each near miss has one wrong bit.
            for test in tests {
                let mut missed = met;
                missed[usize::from(test.index)] ^= 1 << test.mask.trailing_zeros();
                tried.push(missed);
            }
        }
        for arguments in tried {
            let holds =
                |it: &Argument| arguments[usize::from(it.index)] as u32 & it.mask == it.value;
            let expected = match (alternatives, list.answered.get(name)) {
                (Some(any), _) if any.iter().any(|tests| tests.iter().all(holds)) => ALLOW,
                (None, Some(&errno)) => ERRNO | errno as u32,
                _ => otherwise,
            };
            assert_eq!(run(&program, native, number, arguments), expected, "{name} {arguments:x?}");
        }
        assert_eq!(run(&program, native, number | X32, noise[0]), otherwise);
        assert_eq!(run(&program, I386, number, noise[0]), KILL);
    }
    assert_eq!(run(&program, native, u32::MAX, noise[0]), otherwise);
}

fn argument() -> impl Strategy<Value = Argument> {
    let mask = prop_oneof![Just(u32::MAX), 0..16_u32, any::<u32>()];
    (0..6_u8, mask, any::<u32>()).prop_map(|(index, mask, value)| Argument {
        index,
        mask,
        value: value & mask,
    })
}

fn call(position: usize) -> &'static str {
    Sysno::iter().nth(position % Sysno::count()).unwrap().name()
}

proptest! {
    #![proptest_config(Config {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn every_call_gets_the_verdict_of_the_list(
        // A run of allowed calls is split at the longest jump.
        plain in prop_oneof![0..40_usize, 254..258_usize, Just(290)],
        refused in vec(0..1000_usize, 0..20),
        tested in vec((280..300_usize, vec(argument(), 1..4)), 0..30),
        denies: bool,
        noise in vec(any::<[u64; 6]>(), 2),
    ) {
        let mut list = (0..plain).map(call).fold(Seccomp::new(), Seccomp::allow);
        list = refused.into_iter().map(call).fold(list, Seccomp::refuse);
        for (position, tests) in tested {
            list = list.allow_if(call(position), &tests);
        }
        agrees(&Seccomp { denies, ..list }, &noise);
    }
}

#[test]
fn the_preset_gets_the_verdicts_of_its_list() {
    let noise = [[0; 6], [u64::MAX; 6], [u64::MAX << 32; 6]];
    agrees(&crate::sandbox::preset::stdio_server(), &noise);
}

#[test]
fn a_list_that_cannot_be_emitted_exactly_is_an_error() {
    let is = |value| Argument { index: 0, mask: u32::MAX, value };
    let many = |calls, alternatives| {
        let rows = (0..calls).flat_map(|position| (0..alternatives).map(move |it| (position, it)));
        rows.fold(Seccomp::new(), |list, (position, it)| list.allow_if(call(position), &[is(it)]))
    };
    // An alternative is three instructions, so 84 are the most that one jump can pass.
    agrees(&many(2, 84), &[[u64::MAX; 6]]);
    let one = |test| Seccomp::new().allow_if("read", &[test]);
    for (list, cause) in [
        (many(1, 85), "too many tests"),
        (many(20, 84), "more tests than the kernel takes"),
        (one(Argument { index: 6, ..is(0) }), "no system call has an argument 6"),
        (one(Argument { mask: 0, ..is(1) }), "outside its mask"),
    ] {
        let said = list.compile().unwrap_err().to_string();
        assert!(said.contains(cause), "{said}");
    }
}
