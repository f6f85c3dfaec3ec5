pub fn browse(_: crate::settings::Config, _: crate::settings::Selection, _: bool) -> anyhow::Result<()> {
    Ok(())
}
