pub(crate) fn open(_: crate::Scene, _: Option<String>) -> crate::error::Result<()> { Ok(()) }
