//! A value that is made from downloads which are still on their way.

use super::Gpu;
use crate::error::Result;

/// A value as of the moment when its downloads were started. Any thread can wait for it, so the window's need not.
pub(crate) struct Pending<T>(Box<Finish<T>>);

type Finish<T> = dyn FnOnce(&Gpu) -> Result<T> + Send;

impl<T: Send + 'static> Pending<T> {
    /// `finish` waits for the downloads that it holds, and makes the value.
    pub fn new(finish: impl FnOnce(&Gpu) -> Result<T> + Send + 'static) -> Self {
        Self(Box::new(finish))
    }

    /// A value that needs no download.
    pub fn ready(value: T) -> Self {
        Self::new(|_| Ok(value))
    }

    pub fn map<U: Send + 'static>(self, convert: impl FnOnce(T) -> U + Send + 'static) -> Pending<U> {
        Pending::new(|gpu| self.wait(gpu).map(convert))
    }

    pub fn wait(self, gpu: &Gpu) -> Result<T> {
        self.0(gpu)
    }
}
