//! Long work without the GIL, which takes it back now and then to show progress and to see Ctrl-C.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use pyo3::prelude::*;

/// Taking the GIL from a busy thread costs milliseconds, so it is taken at most this often.
const INTERVAL: Duration = Duration::from_millis(100);

/// A Python function of a task's name and the fraction of it that is done.
pub type Callback = Option<Py<PyAny>>;

struct Observer {
    callback: Callback,
    next_report: Instant,
    /// What the callback or a signal handler raised.
    raised: Option<PyErr>,
}

thread_local! {
    /// Worlds share one `Gpu` and so one progress function, which finds its caller's observer here.
    static OBSERVER: RefCell<Option<Observer>> = const { RefCell::new(None) };
}

/// Runs `work` without the GIL. If an exception has cancelled it, that is raised in place of its result.
pub fn observed<T: Send>(py: Python, callback: Callback, work: impl FnOnce() -> PyResult<T> + Send) -> PyResult<T> {
    let outer = OBSERVER.replace(Some(Observer { callback, next_report: Instant::now(), raised: None }));
    let result = py.detach(work);
    OBSERVER.replace(outer).and_then(|observer| observer.raised).map_or(result, Err)
}

/// Reports to this thread's observer, and breaks once that has raised an exception.
pub fn report(task: &str, fraction: f32) -> ControlFlow<()> {
    let Some(mut observer) = OBSERVER.take() else { return ControlFlow::Continue(()) };
    if observer.raised.is_none() && (Instant::now() >= observer.next_report || fraction >= 1.0) {
        let notify = |py: Python| {
            py.check_signals()?;
            observer.callback.iter().try_for_each(|callback| callback.call1(py, (task, fraction)).map(drop))
        };
        observer.raised = Python::attach(notify).err();
        observer.next_report = Instant::now() + INTERVAL;
    }
    let flow = if observer.raised.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    OBSERVER.set(Some(observer));
    flow
}
