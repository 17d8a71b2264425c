//! The kernels against a scalar oracle, and the faults that other runtimes shipped.

mod baked;
mod cases;
mod clips;
mod hierarchy;
mod kernels;
mod masks;
mod molang;
mod oracle;
mod random;
mod same_bits;
mod spaces;
mod stored;
mod travel;
