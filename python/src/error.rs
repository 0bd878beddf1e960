//! The library's errors as the package's exceptions.

use landform::{Error, ErrorKind};
use pyo3::{PyErr, PyResult, import_exception};

import_exception!(landform.errors, LandformError);
import_exception!(landform.errors, InputError);
import_exception!(landform.errors, FileError);
import_exception!(landform.errors, GpuError);
import_exception!(landform.errors, OutOfMemoryError);

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for Result<T, Error> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(exception)
    }
}

fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::InvalidInput => InputError::new_err(message),
        ErrorKind::Io => FileError::new_err(message),
        ErrorKind::Gpu => GpuError::new_err(message),
        ErrorKind::OutOfMemory => OutOfMemoryError::new_err(message),
        _ => LandformError::new_err(message),
    }
}

/// The error for a name that is none of the `choices`.
pub fn unknown(kind: &str, name: &str, choices: &str) -> PyErr {
    InputError::new_err(format!("there is no {kind} `{name}`; use {choices}"))
}
