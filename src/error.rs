use std::fmt::Display;
use std::path::Path;

/// Why something failed. Its text names the file, the place and the cause.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
    /// The scene key at fault, until the scene turns it into a line of its file.
    key: Option<String>,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), key: None }
    }

    pub(crate) fn in_file(path: impl AsRef<Path>, cause: impl Display) -> Self {
        Self::new(format!("{}: {cause}", path.as_ref().display()))
    }

    /// Blames a dotted scene key, such as `water.gauges.0.at`.
    pub(crate) fn at_key(key: impl Into<String>, cause: impl Display) -> Self {
        Self { message: cause.to_string(), key: Some(key.into()) }
    }

    pub(crate) fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }
}

macro_rules! bail {
    ($($message:tt)*) => {
        return Err($crate::error::Error::new(format!($($message)*)))
    };
}
pub(crate) use bail;
