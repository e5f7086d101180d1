//! seccomp: from a list of calls to the program that the kernel runs.
//!
//! The kernel's time to load a filter grows with its length. So a call costs one instruction here,
//! where `seccompiler`'s own programs spend five, and all the answers share one filter.
//!
//! Only numbers that are equal match. So an x32 call, whose number has bit 30 set, is never allowed.

#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, io};

use libc::{SECCOMP_RET_ALLOW, SECCOMP_RET_ERRNO, SECCOMP_RET_KILL_PROCESS};
use seccompiler::{BpfProgram, sock_filter};
use syscalls::Sysno;

use super::{Argument, Seccomp};
use crate::sys;

/// Where `seccomp_data` has the call's number, its architecture and its six 8-byte arguments.
const NUMBER: u32 = 0;
const ARCHITECTURE: u32 = 4;
const ARGUMENTS: u32 = 16;

impl Seccomp {
    /// Says whether a filter can be installed here, and if not, why. Changes nothing.
    pub fn probe() -> io::Result<()> {
        architecture()?;
        sys::seccomp_probe()
    }

    /// Filters every thread of the process from now on. A name that this
    /// architecture lacks is an error, and then nothing is installed.
    ///
    /// To be followed by another list, this one must allow `prctl` and `seccomp`.
    pub fn install(self) -> io::Result<()> {
        Self::load(&self.compile()?)
    }

    pub(crate) fn load(program: &BpfProgram) -> io::Result<()> {
        seccompiler::apply_filter_all_threads(program).map_err(io::Error::other)
    }

    pub(crate) fn compile(&self) -> io::Result<BpfProgram> {
        let otherwise = if self.denies { fail(libc::EPERM) } else { SECCOMP_RET_KILL_PROCESS };
        let mut by_action = BTreeMap::<u32, Vec<u32>>::new();
        for (name, &errno) in self.answered.iter().filter(|it| !self.allowed.contains_key(it.0)) {
            by_action.entry(fail(errno)).or_default().push(number(name)?);
        }
        let mut tested = Vec::new();
        for (name, alternatives) in &self.allowed {
            if alternatives.iter().any(Vec::is_empty) {
                by_action.entry(SECCOMP_RET_ALLOW).or_default().push(number(name)?);
                continue;
            }
            let mut block = Vec::new();
            for tests in alternatives {
                block.extend(allow_if(tests)?);
            }
            block.push(answer(otherwise));
            tested.push(skip_if(number(name)?, 0, distance(block.len())?));
            tested.extend(block);
        }

        let mut program = vec![
            load(ARCHITECTURE),
            skip_if(architecture()?, 1, 0),
            answer(SECCOMP_RET_KILL_PROCESS),
            load(NUMBER),
        ];
        for (&action, numbers) in by_action.iter().rev() {
            // A match jumps to the answer that ends its run, and the last mismatch jumps over it.
            for run in numbers.chunks(u8::MAX.into()) {
                for (&number, left) in run.iter().zip((0..distance(run.len())?).rev()) {
                    program.push(skip_if(number, left, u8::from(left == 0)));
                }
                program.push(answer(action));
            }
        }
        program.extend(tested);
        program.push(answer(otherwise));
        if program.len() > libc::BPF_MAXINSNS as usize {
            return Err(io::Error::other("the list has more tests than the kernel takes"));
        }
        Ok(program)
    }
}

/// Allows the call if every test holds. Otherwise it goes on after its own last instruction.
fn allow_if(tests: &[Argument]) -> io::Result<BpfProgram> {
    let mut block = vec![answer(SECCOMP_RET_ALLOW)];
    for &Argument { index, mask, value } in tests {
        if index > 5 {
            return Err(io::Error::other(format!("no system call has an argument {index}")));
        }
        if value & !mask != 0 {
            return Err(io::Error::other(format!(
                "{value:#x} has bits outside its mask {mask:#x}"
            )));
        }
        // On a little-endian machine the low 32 bits come first.
        let argument = load(ARGUMENTS + 8 * u32::from(index));
        let masked = (mask != u32::MAX).then(|| instruction(libc::BPF_ALU | libc::BPF_AND, mask));
        let compared = skip_if(value, 0, distance(block.len())?);
        block.splice(..0, [Some(argument), masked, Some(compared)].into_iter().flatten());
    }
    Ok(block)
}

fn instruction(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn load(offset: u32) -> sock_filter {
    instruction(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset)
}

/// Skips `jt` instructions if the loaded word is `value`, and `jf` if it is not.
fn skip_if(value: u32, jt: u8, jf: u8) -> sock_filter {
    sock_filter { jt, jf, ..instruction(libc::BPF_JMP | libc::BPF_JEQ, value) }
}

fn answer(action: u32) -> sock_filter {
    instruction(libc::BPF_RET, action)
}

fn fail(errno: i32) -> u32 {
    SECCOMP_RET_ERRNO | errno.unsigned_abs()
}

fn distance(instructions: usize) -> io::Result<u8> {
    u8::try_from(instructions).map_err(|_| io::Error::other("one system call has too many tests"))
}

fn number(name: &str) -> io::Result<u32> {
    // The table of `syscalls` has another name for this one call.
    let is_renamed = name == "newfstatat" && !cfg!(target_arch = "x86_64");
    let call = if is_renamed { "fstatat" } else { name }.parse::<Sysno>();
    let unknown = |()| io::Error::other(format!("this architecture has no system call `{name}`"));
    Ok(call.map_err(unknown)?.id().unsigned_abs())
}

/// The kernel's `AUDIT_ARCH_*` value. Each of these is little-endian.
fn architecture() -> io::Result<u32> {
    match std::env::consts::ARCH {
        "x86_64" => Ok(0xc000_003e),
        "aarch64" => Ok(0xc000_00b7),
        "riscv64" => Ok(0xc000_00f3),
        name => {
            let cause = format!("no filter can be built for {name}");
            Err(io::Error::new(io::ErrorKind::Unsupported, cause))
        }
    }
}
