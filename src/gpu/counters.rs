//! Counts what each thread asks of the GPU. The counts are the same on any adapter, so tests can assert them in place
//! of times.

/// What a thread has asked of the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Counters {
    /// The times that it blocked on the GPU.
    pub waits: u64,
    /// The waits for all submitted work, after which the GPU is idle until it gets more.
    pub round_trips: u64,
    /// The pipelines that it compiled.
    pub compiles: u64,
    /// The bytes that it uploaded, downloaded or copied between textures.
    pub bytes_moved: u64,
    /// The threads of the kernels that it recorded.
    pub threads: u64,
}

#[cfg(test)]
thread_local! {
    static COUNTERS: std::cell::RefCell<Counters> = Default::default();
}

/// Updates this thread's counters. It does nothing outside tests.
pub(super) fn count(update: impl FnOnce(&mut Counters)) {
    #[cfg(test)]
    COUNTERS.with_borrow_mut(update);
    #[cfg(not(test))]
    drop(update);
}

#[cfg(test)]
impl Counters {
    /// What this thread asks of the GPU during `work`.
    pub fn during(work: impl FnOnce()) -> Self {
        COUNTERS.take();
        work();
        COUNTERS.take()
    }
}
