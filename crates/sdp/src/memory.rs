//! What an interior-point run needs, judged before anything large is allocated.

use crate::SolveError;

/// X, its best value, its step, its factor, Z's factor, Z⁻¹ and two products.
const MATRICES_PER_BLOCK: u64 = 8;

/// The bytes of `copies` dense matrices of each order.
pub(crate) fn dense_bytes(copies: u64, orders: impl IntoIterator<Item = usize>) -> u64 {
    let squares = orders
        .into_iter()
        .map(|order| (order as u64).saturating_pow(2));
    squares
        .fold(0, u64::saturating_add)
        .saturating_mul(8 * copies)
}

/// About how many bytes [`solve`](crate::solve) needs, beyond the program itself, for so many
/// constraints on semidefinite blocks of these orders. Blocks that split need less, and those
/// with dense data up to twice their share.
pub fn memory_estimate(constraints: usize, orders: &[usize]) -> u64 {
    dense_bytes(1, [constraints])
        .saturating_add(dense_bytes(MATRICES_PER_BLOCK, orders.iter().copied()))
}

/// Checks that `needed` bytes are within `limit` or, without one, within what is available.
///
/// # Errors
/// [`SolveError::TooLarge`].
pub fn check_memory(needed: u64, limit: Option<u64>) -> Result<(), SolveError> {
    /// Small runs do not pay for a look at the machine.
    const SURELY_AVAILABLE: u64 = 1 << 26;
    /// Address space that OpenBLAS and the allocator take for the first threads that use them.
    const THREAD_BUFFERS: u64 = 400 << 20;
    let available = limit.or_else(|| (needed > SURELY_AVAILABLE).then(available_memory).flatten());
    if available.is_some_and(|available| needed > available) {
        return Err(SolveError::TooLarge { needed, available });
    }
    // A cap on the address space shows only when memory is asked for; no page is touched.
    let mut probe = Vec::<u8>::new();
    let reserved = needed <= SURELY_AVAILABLE
        || usize::try_from(needed.saturating_add(THREAD_BUFFERS))
            .is_ok_and(|bytes| probe.try_reserve_exact(bytes).is_ok());
    std::hint::black_box(&probe);
    if reserved {
        Ok(())
    } else {
        Err(SolveError::TooLarge {
            needed,
            available: None,
        })
    }
}

fn available_memory() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let container = system
        .cgroup_limits()
        .map_or(u64::MAX, |limits| limits.total_memory);
    Some(system.available_memory().min(container)).filter(|&bytes| bytes > 0)
}
