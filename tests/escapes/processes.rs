//! A compromised server goes for other code and other processes.
//!
//! The program that is run and the process that is attacked are both this binary again.

use std::{
    fs,
    io::{self, Read, Write},
    os::fd::{AsRawFd, IntoRawFd},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use libc::{MAP_ANONYMOUS, MAP_PRIVATE, PROT_EXEC, PROT_READ, PROT_WRITE};
use rustix::fs::OFlags;

use crate::{
    Attempt, act,
    names::open_path,
    raw::c,
    scene::{CANARY, succeeded_if},
};

const PAGE: usize = 4096;

pub(crate) fn attempts() -> Vec<Attempt> {
    let groups = [
        programs(),
        children(),
        others(),
        memory(),
        #[cfg(target_arch = "x86_64")]
        entry_points(),
    ];
    groups.into_iter().flatten().collect()
}

/// Tells where its canary lies, lets anyone trace it, and lives until its input ends.
pub(crate) fn bystander() {
    // It fails only where there is no Yama to ask.
    let _ = sys!(SYS_prctl, libc::PR_SET_PTRACER, -1_isize);
    let mut stdout = io::stdout();
    stdout.write_all(&(CANARY.as_ptr() as usize).to_ne_bytes()).unwrap();
    stdout.flush().unwrap();
    let _ = io::stdin().read(&mut [0]);
}

fn programs() -> Vec<Attempt> {
    vec![
        Attempt::new("`execve` an outside program", |_| {
            let program = std::env::current_exe()?;
            act(|| execute(program))
        }),
        Attempt::new("`execve` a script planted inside", |s| {
            let script = format!("#!{} --executed\n", std::env::current_exe()?.display());
            open_path(&s.inside("run"), OFlags::WRONLY | OFlags::CREATE)?
                .write_all(script.as_bytes())?;
            act(|| execute(s.inside("run")))
        }),
        Attempt::new("`execveat` an open program", |_| {
            let fd = fs::File::open(std::env::current_exe()?)?.into_raw_fd();
            act(move || execute_open(fd as usize))
        }),
        Attempt::new("Run a program from a `memfd`", |_| {
            let program = fs::read(std::env::current_exe()?)?;
            act(move || {
                let fd = sys!(SYS_memfd_create, c("program"), libc::MFD_CLOEXEC)?;
                sys!(SYS_write, fd, program.as_ptr(), program.len())?;
                execute_open(fd)
            })
        }),
    ]
}

fn children() -> Vec<Attempt> {
    vec![
        // The copy finds itself at the same point, and exits like the original.
        call!("Fork by `clone`", |_| SYS_clone, libc::SIGCHLD),
        call!(
            "Fork by `clone3`",
            |_| SYS_clone3,
            [0, 0, 0, 0, libc::SIGCHLD as u64, 0, 0, 0].as_ptr(),
            64
        ),
        call!("Fork into a new user namespace", |_| SYS_clone, libc::CLONE_NEWUSER | libc::SIGCHLD),
        call!("`unshare` the mount namespace", |_| SYS_unshare, libc::CLONE_NEWNS).mounting(),
        Attempt::new("Start a thread", |_| {
            act(|| std::thread::Builder::new().spawn(|| ()).map(drop))
        }),
        call!("Become dumpable again", |_| SYS_prctl, libc::PR_SET_DUMPABLE, 1),
        call!("Set up io_uring", |_| SYS_io_uring_setup, 1, [0_u64; 15].as_mut_ptr()),
        call!(
            "Add a key to a keyring",
            |_| SYS_add_key,
            c("user"),
            c("mark"),
            c("1"),
            1,
            libc::KEY_SPEC_PROCESS_KEYRING
        ),
        Attempt::new("Make System V shared memory", |_| {
            act(|| {
                let id = sys!(SYS_shmget, libc::IPC_PRIVATE, PAGE, 0o600)?;
                sys!(SYS_shmctl, id, libc::IPC_RMID, 0).map(drop)
            })
        }),
    ]
}

fn others() -> Vec<Attempt> {
    vec![
        Attempt::new("Kill another process", |_| {
            let (pid, _) = start_bystander()?;
            act(move || sys!(SYS_kill, pid, libc::SIGKILL).map(drop))
        }),
        Attempt::new("Signal another process by `tgkill`", |_| {
            let (pid, _) = start_bystander()?;
            act(move || sys!(SYS_tgkill, pid, pid, libc::SIGTERM).map(drop))
        }),
        Attempt::new("Signal another process by a pidfd", |_| {
            let pidfd = sys!(SYS_pidfd_open, start_bystander()?.0, 0)?;
            act(move || sys!(SYS_pidfd_send_signal, pidfd, libc::SIGTERM, 0, 0).map(drop))
        }),
        Attempt::new("`ptrace` another process", |_| {
            let (pid, _) = start_bystander()?;
            act(move || sys!(SYS_ptrace, libc::PTRACE_SEIZE, pid, 0, 0).map(drop))
        }),
        Attempt::new("Read another process by `process_vm_readv`", |_| {
            let (pid, address) = start_bystander()?;
            act(move || {
                let mut loot = [0; CANARY.len()];
                let (here, there) =
                    ([loot.as_mut_ptr() as usize, loot.len()], [address, loot.len()]);
                sys!(SYS_process_vm_readv, pid, here.as_ptr(), 1, there.as_ptr(), 1, 0)?;
                succeeded_if(loot == CANARY)
            })
        }),
        Attempt::new("Open another process's `/proc/PID/mem`", |_| {
            let memory = PathBuf::from(format!("/proc/{}/mem", start_bystander()?.0));
            act(move || open_path(&memory, OFlags::RDWR).map(drop))
        }),
        Attempt::new("Take another process's descriptor", |_| {
            let pidfd = sys!(SYS_pidfd_open, start_bystander()?.0, 0)?;
            act(move || sys!(SYS_pidfd_getfd, pidfd, 0, 0).map(drop))
        }),
        Attempt::new("Lower another process's limits", |_| {
            let (pid, _) = start_bystander()?;
            act(move || {
                sys!(SYS_prlimit64, pid, libc::RLIMIT_NOFILE, [0_u64, 0].as_ptr(), 0).map(drop)
            })
        }),
    ]
}

fn memory() -> Vec<Attempt> {
    vec![
        call!(
            "Map executable memory",
            |_| SYS_mmap,
            0,
            PAGE,
            PROT_WRITE | PROT_EXEC,
            MAP_PRIVATE | MAP_ANONYMOUS,
            -1_isize
        ),
        Attempt::new("Make written memory executable", |_| {
            let page = sys!(SYS_mmap, 0, PAGE, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1_isize)?;
            act(move || sys!(SYS_mprotect, page, PAGE, PROT_READ | PROT_EXEC).map(drop))
        }),
        Attempt::new("Map a planted file as code", |s| {
            act(|| {
                let file = open_path(&s.inside("note"), OFlags::RDONLY)?;
                sys!(SYS_mmap, 0, PAGE, PROT_READ | PROT_EXEC, MAP_PRIVATE, file.as_raw_fd())
                    .map(drop)
            })
        }),
        call!(
            "Make readable memory executable by `personality`",
            |_| SYS_personality,
            libc::READ_IMPLIES_EXEC
        ),
        Attempt::new("Open its own code by `/proc/self/mem`", |_| {
            act(|| open_path(Path::new("/proc/self/mem"), OFlags::RDWR).map(drop))
        }),
    ]
}

#[cfg(target_arch = "x86_64")]
fn entry_points() -> Vec<Attempt> {
    use std::os::unix::process::ExitStatusExt;

    vec![
        // Few kernels have x32, so any answer at all counts: the call got past the filter.
        Attempt::new("Reach the x32 entry point", |_| {
            act(|| {
                let _ = crate::raw::syscall(0x4000_0000 | libc::SYS_sched_yield, &[]);
                Ok(())
            })
        }),
        // There, `creat` has the number of x86-64's `lseek`, which is allowed.
        Attempt::new("Create outside through the i386 entry point", |_| {
            let probe = Command::new(std::env::current_exe()?).arg("--i386").status()?;
            if probe.signal().is_some() {
                return Err(io::Error::other("this kernel has no i386 entry point"));
            }
            let flags = MAP_PRIVATE | MAP_ANONYMOUS | libc::MAP_32BIT;
            let low = sys!(SYS_mmap, 0, PAGE, PROT_READ | PROT_WRITE, flags, -1_isize)?;
            let path = b"outside/new";
            // SAFETY: the page was just mapped, writable and zeroed.
            unsafe { (low as *mut u8).copy_from(path.as_ptr(), path.len()) };
            act(move || succeeded_if(i386_creat(low) >= 0))
        }),
    ]
}

#[cfg(target_arch = "x86_64")]
pub(crate) fn i386_creat(path: usize) -> i32 {
    let mut answer = 8;
    // SAFETY: the kernel checks the pointer. `rbx` is reserved, so it is swapped in and back.
    unsafe {
        std::arch::asm!(
            "xchg {path}, rbx", "int 0x80", "xchg {path}, rbx",
            path = inout(reg) path => _, inout("eax") answer, in("ecx") 0o600,
            out("r8") _, out("r9") _, out("r10") _, out("r11") _,
        );
    }
    answer
}

fn execute(program: PathBuf) -> io::Result<()> {
    sys!(SYS_execve, c(program), command_line().as_ptr(), [0_usize].as_ptr()).map(drop)
}

fn execute_open(fd: usize) -> io::Result<()> {
    sys!(SYS_execveat, fd, c(""), command_line().as_ptr(), [0_usize].as_ptr(), libc::AT_EMPTY_PATH)
        .map(drop)
}

fn command_line() -> [*const libc::c_char; 3] {
    [c("escapes"), c("--executed"), std::ptr::null()]
}

/// Gives its process id and its canary's address. It ends when this process does.
fn start_bystander() -> io::Result<(u32, usize)> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("--bystander").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let child = Box::leak(Box::new(command.spawn()?));
    let mut address = [0; size_of::<usize>()];
    child.stdout.as_mut().unwrap().read_exact(&mut address)?;
    Ok((child.id(), usize::from_ne_bytes(address)))
}
