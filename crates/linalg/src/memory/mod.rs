//! How much memory this process can still take.

#[cfg(target_os = "linux")]
mod cgroup;
#[cfg(target_os = "linux")]
mod fields;

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

pub use crate::address_space::room as address_room;
use crate::openblas;

/// What [`fits`] leaves for stacks and for the small allocations that nobody asks about.
const HEADROOM: u64 = 2 << 20;

/// The bytes that this process can still take, or `None` if nothing is known.
///
/// It is the least of what `ulimit -v` and `ulimit -d` leave, what the process's control group and
/// its ancestors leave, and what the machine has available. Page cache counts as free.
pub fn available() -> Option<u64> {
    address_room().into_iter().chain(resident_room()).min()
}

/// Whether `bytes` more can be allocated and used, with room left for OpenBLAS's first buffer if
/// that is still to be mapped. A small request costs microseconds at most.
///
/// Nothing is set aside, so ask once for all that a stage will hold at the same time.
pub fn fits(bytes: u64) -> bool {
    let needed = bytes.saturating_add(HEADROOM);
    let mappable =
        address_room().is_none_or(|room| needed.saturating_add(openblas::unmapped_bytes()) <= room);
    mappable && (bytes <= HEADROOM || fits_resident(needed))
}

/// A look at the machine reads several files, so one look serves a run of modest requests.
fn fits_resident(bytes: u64) -> bool {
    const FRESH: Duration = Duration::from_millis(50);
    /// The time of the last look, and what may still be granted on the strength of it.
    static CREDIT: Mutex<Option<(Instant, u64)>> = Mutex::new(None);

    let mut credit = CREDIT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((looked, left)) = &mut *credit
        && looked.elapsed() < FRESH
        && bytes <= *left
    {
        *left -= bytes;
        return true;
    }
    let left = resident_room().unwrap_or(u64::MAX).checked_sub(bytes);
    *credit = left.map(|left| (Instant::now(), left / 4));
    left.is_some()
}

/// The room for pages that are touched.
#[cfg(target_os = "linux")]
fn resident_room() -> Option<u64> {
    let counters = std::fs::read_to_string("/proc/meminfo").unwrap_or_default();
    let machine = fields::field(&counters, "MemAvailable:").map(|kibibytes| kibibytes << 10);
    machine.into_iter().chain(cgroup::room()).min()
}

/// The room for pages that are touched.
#[cfg(not(target_os = "linux"))]
fn resident_room() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}
