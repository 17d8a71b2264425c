//! Keeps a host's floating-point settings out of our results.

use std::marker::PhantomData;

/// While it lives, the thread rounds to nearest, keeps subnormals and traps nothing, as Rust
/// assumes. Engine threads often flush to zero, which would change the bits.
#[must_use]
pub struct FloatMode {
    hosts: Option<control::Word>,
    /// The setting belongs to a thread.
    not_send: PhantomData<*const ()>,
}

impl FloatMode {
    /// Switches to the standard mode, if the thread is in another.
    #[inline]
    pub fn standard() -> Self {
        let current = control::read();
        let hosts = (current & control::MODE_BITS != control::STANDARD).then_some(current);
        if hosts.is_some() {
            control::write(current & !control::MODE_BITS | control::STANDARD);
        }
        Self { hosts, not_send: PhantomData }
    }
}

impl Drop for FloatMode {
    #[inline]
    fn drop(&mut self) {
        if let Some(word) = self.hosts {
            control::write(word);
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod control {
    pub type Word = u32;
    /// MXCSR without its exception flags.
    pub const MODE_BITS: Word = 0xffc0;
    pub const STANDARD: Word = 0x1f80;

    #[inline]
    pub fn read() -> Word {
        let mut word: Word = 0;
        // SAFETY: it stores four bytes to a local.
        unsafe { std::arch::asm!("stmxcsr [{}]", in(reg) &mut word, options(nostack)) };
        word
    }

    #[inline]
    pub fn write(word: Word) {
        // SAFETY: it sets the mode that Rust assumes, or gives the caller back its own.
        unsafe { std::arch::asm!("ldmxcsr [{}]", in(reg) &word, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod control {
    pub type Word = u64;
    /// FPCR's default NaN, flush-to-zero, rounding, trap and alternate-handling fields.
    pub const MODE_BITS: Word = 0x03c0_9f03;
    pub const STANDARD: Word = 0;

    #[inline]
    pub fn read() -> Word {
        let word: Word;
        // SAFETY: it reads a register that user code may read.
        unsafe { std::arch::asm!("mrs {}, fpcr", out(reg) word, options(nostack)) };
        word
    }

    #[inline]
    pub fn write(word: Word) {
        // SAFETY: it sets the mode that Rust assumes, or gives the caller back its own.
        unsafe { std::arch::asm!("msr fpcr, {}", in(reg) word, options(nostack)) };
    }
}

/// WebAssembly has no such setting; on other targets it is left alone.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod control {
    pub type Word = u32;
    pub const MODE_BITS: Word = 1;
    pub const STANDARD: Word = 0;

    pub fn read() -> Word {
        STANDARD
    }

    pub fn write(_: Word) {}
}
