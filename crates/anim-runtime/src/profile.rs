//! Tells a profiler which part of an update a thread is in. Without one, a zone is one comparison.

use std::ffi::CStr;
use std::sync::Arc;

use crate::Crowd;

/// Before the jobs, on the calling thread: levels of detail, and what stages prepare.
pub(crate) const PLAN: &CStr = c"plan";
/// Up to 64 characters. The zones below lie inside it.
pub(crate) const JOB: &CStr = c"job";
pub(crate) const DECIDE: &CStr = c"decide";
pub(crate) const POSE: &CStr = c"pose";
/// The graph's IK nodes that wait for a whole tile.
pub(crate) const SOLVE: &CStr = c"solve";
pub(crate) const OUTPUT: &CStr = c"output";

/// A zone's name from text that ends in NUL.
pub(crate) const fn zone(name: &'static str) -> &'static CStr {
    match CStr::from_bytes_with_nul(name.as_bytes()) {
        Ok(name) => name,
        Err(_) => panic!("a zone's name ends in its only NUL"),
    }
}

/// Hears of the zones of an update, on the threads that run them. On each thread they nest.
///
/// The zones are `plan` and a `job` for every 64 characters. In detail, a job is `decide` and
/// `pose` for each character, and for each tile of 8 `solve`, the stages that are on, such as
/// `feet` and `springs`, and `output`.
pub trait Profiler: Send + Sync {
    /// A zone begins.
    fn begin(&self, zone: &'static CStr);

    /// The innermost zone ends.
    fn end(&self, zone: &'static CStr);

    /// Whether it hears of the zones inside a job too, which are about three for each character.
    fn is_detailed(&self) -> bool {
        false
    }
}

impl Crowd {
    /// Sets what is told of the parts of the crowd's updates. Default: nothing.
    pub fn set_profiler(&mut self, profiler: Option<Arc<dyn Profiler>>) {
        self.profiler = profiler;
    }
}

/// A zone that lasts until this is dropped.
pub(crate) struct Span<'a>(Option<&'a dyn Profiler>, &'static CStr);

impl<'a> Span<'a> {
    #[inline]
    pub fn new(profiler: Option<&'a dyn Profiler>, zone: &'static CStr) -> Self {
        profiler.inspect(|profiler| profiler.begin(zone));
        Self(profiler, zone)
    }
}

impl Drop for Span<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.inspect(|profiler| profiler.end(self.1));
    }
}

/// The zones inside a job, each of which lasts until the next.
#[derive(Default)]
pub(crate) struct Zones {
    profiler: Option<Arc<dyn Profiler>>,
    open: Option<&'static CStr>,
}

impl Zones {
    #[inline]
    pub fn new(profiler: Option<&Arc<dyn Profiler>>) -> Self {
        Self { profiler: profiler.filter(|profiler| profiler.is_detailed()).cloned(), open: None }
    }

    #[inline(always)]
    pub fn enter(&mut self, zone: &'static CStr) {
        if self.profiler.is_some() {
            self.switch(Some(zone));
        }
    }

    #[cold]
    fn switch(&mut self, zone: Option<&'static CStr>) {
        let Some(profiler) = &self.profiler else { return };
        std::mem::replace(&mut self.open, zone).inspect(|open| profiler.end(open));
        zone.inspect(|zone| profiler.begin(zone));
    }
}

impl Drop for Zones {
    #[inline]
    fn drop(&mut self) {
        if self.open.is_some() {
            self.switch(None);
        }
    }
}
