//! Which layers of the sandbox this kernel has, and how they are described to the owner.

use hermes_studio_core::inbox::Inbox;
use hermes_studio_policy::Access;
use hermes_studio_policy::confine::areas::{Gap, Layers, Level, STRICT_LANDLOCK_ABI};
use hermes_studio_sandbox::confine::Support;
use serde_json::{Value, json};

/// The available layers, found without changing the process.
pub struct Kernel {
    /// The layers that it has.
    pub layers: Layers,
    /// A sentence for each layer that `strict` needs and lacks: which, why, and what that leaves open.
    pub gaps: Vec<String>,
}

impl Kernel {
    /// Asks the running kernel.
    pub fn probe() -> Self {
        let Support { landlock, seccomp, openat2 } = Support::probe();
        let layers = Layers {
            linux: cfg!(target_os = "linux"),
            landlock_abi: landlock.as_ref().ok().copied(),
            seccomp: seccomp.is_ok(),
            openat2: openat2.is_ok(),
        };
        let unavailable = |name: &str, error: Option<&std::io::Error>, advice: &str| {
            let cause = error.map(ToString::to_string).unwrap_or_default();
            format!("{name} is unavailable ({cause}{advice})")
        };
        let describe = |gap: Gap| {
            let what = match gap {
                Gap::NoLandlock => unavailable("Landlock", landlock.as_ref().err(), ""),
                Gap::OldLandlock(abi) => format!(
                    "Landlock has ABI {abi} (ABI {STRICT_LANDLOCK_ABI} came with Linux 6.2)"
                ),
                Gap::NoSeccomp => unavailable("seccomp", seccomp.as_ref().err(), ""),
                Gap::NoOpenat2 => unavailable(
                    "openat2",
                    openat2.as_ref().err(),
                    "; it came with Linux 5.6, and some containers filter it",
                ),
            };
            format!("{what}, so {}.", gap.leaves_open())
        };
        let gaps = layers.gaps().into_iter().map(describe).collect();
        Self { layers, gaps }
    }

    /// The `sandbox` field of `studio_status`. It is true once every available layer is applied.
    pub fn report(&self, access: Access, inboxes: &[Inbox]) -> Value {
        let Layers { linux, landlock_abi, seccomp, openat2 } = self.layers;
        let layers = [
            ("pinned_root", true),
            ("no_privileges", linux),
            ("landlock", landlock_abi.is_some()),
            ("seccomp", seccomp),
            ("openat2", openat2),
            ("descriptor_walk", !openat2),
        ];
        let layers: Vec<_> = layers.iter().filter(|(_, on)| *on).map(|(name, _)| name).collect();
        let inboxes = inboxes.iter().filter_map(|inbox| inbox.paths.first());
        let mut report = json!({
            "level": self.layers.level(),
            "layers": layers,
            "landlock_abi": landlock_abi,
            "history": if self.layers.protects_history() { "append_only" } else { "unprotected" },
            "read_only": access == Access::ReadOnly,
            "inboxes": Value::from_iter(inboxes.map(|path| path.to_string_lossy())),
        });
        if self.layers.level() == Level::Degraded {
            report["missing"] = json!(self.gaps);
        }
        report
    }
}
