//! The floating-point mode that [`Interval`](crate::Interval) relies on: rounding to nearest, with
//! gradual underflow.
//!
//! The mode belongs to a thread, which inherits it from the one that starts it. Loading a library
//! that was built with fast math makes a thread flush tiny numbers to zero.

use std::hint::black_box;

/// Whether this thread's arithmetic is in that mode, as found by trying it.
pub fn is_ieee() -> bool {
    let sum = |a: f64, b: f64| black_box(black_box(a) + black_box(b)).to_bits();
    let least = f64::from_bits(1);
    sum(least, least) == 2
        && sum(1.0, 0.25 * f64::EPSILON) == 1_f64.to_bits()
        && sum(1.0, 0.75 * f64::EPSILON) == 1_f64.to_bits() + 1
}

/// Puts this thread in that mode for good, on x86-64 and AArch64. It is for threads of one's own.
pub fn reset() {
    register::write(register::read() & !register::DEPARTURES);
}

/// Does `work` in that mode, on x86-64 and AArch64, and then gives the thread its own mode back.
#[inline(always)]
pub fn ieee<T>(work: impl FnOnce() -> T) -> T {
    match register::read() {
        mode if mode & register::DEPARTURES == 0 => work(),
        mode => in_another_mode(mode, work),
    }
}

#[cold]
#[inline(never)]
fn in_another_mode<T>(mode: u64, work: impl FnOnce() -> T) -> T {
    struct Restore(u64);
    impl Drop for Restore {
        fn drop(&mut self) {
            register::write(self.0);
        }
    }
    let _restore = Restore(mode);
    reset();
    // The compiler knows nothing of modes, and could otherwise move arithmetic past their changes.
    black_box(black_box(work)())
}

/// Makes this thread flush tiny numbers to zero, as fast math does, so that tests can see the effect.
#[doc(hidden)]
pub fn flush_to_zero() {
    register::write(register::read() | register::FLUSH);
}

#[cfg(target_arch = "x86_64")]
mod register {
    use std::arch::asm;

    /// In MXCSR: flush-to-zero and denormals-are-zero, and then the direction of rounding too.
    pub(super) const FLUSH: u64 = 0x8040;
    pub(super) const DEPARTURES: u64 = FLUSH | 0x6000;

    #[inline(always)]
    pub(super) fn read() -> u64 {
        let mut mode = 0_u32;
        // SAFETY: it stores four bytes in `mode`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut mode, options(nostack, preserves_flags)) };
        mode.into()
    }

    pub(super) fn write(mode: u64) {
        // SAFETY: it differs from a mode that was read only in bits that every processor has.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &(mode as u32), options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    /// In FPCR: flush-to-zero, and then the direction of rounding and the flushing of inputs too.
    pub(super) const FLUSH: u64 = 1 << 24;
    pub(super) const DEPARTURES: u64 = FLUSH | 3 << 22 | 3;

    #[inline(always)]
    pub(super) fn read() -> u64 {
        let mode;
        // SAFETY: reading the register has no effect.
        unsafe { asm!("mrs {}, fpcr", out(reg) mode, options(nostack, preserves_flags)) };
        mode
    }

    pub(super) fn write(mode: u64) {
        // SAFETY: it differs from a mode that was read only in bits that every processor has.
        unsafe { asm!("msr fpcr, {}", in(reg) mode, options(nostack)) };
    }
}

/// Elsewhere the mode is only tested.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod register {
    pub(super) const FLUSH: u64 = 0;
    pub(super) const DEPARTURES: u64 = 0;

    pub(super) fn read() -> u64 {
        0
    }

    pub(super) fn write(_: u64) {}
}
