//! A crowd's or a scene's own threads.

use std::thread::JoinHandle;

use anim_core::{Result, error};

/// Dropping it waits for its threads, so that a host may then unload the library.
pub struct Pool {
    /// Runs the jobs.
    pub rayon: rayon::ThreadPool,
    /// Dropped second, when the threads have been told to end.
    _threads: Threads,
}

struct Threads(Vec<JoinHandle<()>>);

impl Pool {
    /// With 0, a thread for each core.
    pub fn new(count: usize) -> Result<Self> {
        let mut threads = Threads(Vec::new());
        let rayon = rayon::ThreadPoolBuilder::new()
            .num_threads(count)
            .spawn_handler(|thread| {
                let builder = std::thread::Builder::new().name(format!("anim-{}", thread.index()));
                builder.spawn(|| thread.run()).map(|handle| threads.0.push(handle))
            })
            .build()
            .map_err(|e| error!(Io, "cannot start the threads: {e}"))?;
        Ok(Self { rayon, _threads: threads })
    }

    pub(crate) fn len(&self) -> usize {
        self.rayon.current_num_threads()
    }

    /// Runs `work` on every thread at once, or on `most` of them.
    pub(crate) fn spread(&self, most: usize, work: &(impl Fn() + Sync)) {
        self.rayon.install(|| fork(self.len().min(most), work));
    }
}

/// rayon's iterators would allocate.
fn fork(threads: usize, work: &(impl Fn() + Sync)) {
    if threads > 1 {
        rayon::join(|| fork(threads / 2, work), || fork(threads - threads / 2, work));
    } else {
        work();
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        // A job's panic has already reached the caller of its update.
        self.0.drain(..).for_each(|thread| drop(thread.join()));
    }
}
