//! What a run of a program takes.

use anyhow::{Context, Result};

use crate::tool::Tool;

/// Processor time and peak resident memory, as GNU time reports them.
#[derive(Clone, Copy)]
pub struct Usage {
    pub seconds: f64,
    pub megabytes: f64,
}

impl Usage {
    pub fn of(tool: &Tool) -> Result<Usage> {
        let timed = tool
            .clone()
            .under(Tool::new("time").arg("--format=%U %S %M"));
        let output = timed.output()?;
        timed.check(&output)?;
        let mut figures = output
            .stderr
            .split_whitespace()
            .rev()
            .map(str::parse::<f64>);
        let mut figure = || anyhow::Ok(figures.next().context("`time` printed too little")??);
        let (kilobytes, system, user) = (figure()?, figure()?, figure()?);
        Ok(Usage {
            seconds: user + system,
            megabytes: kilobytes / 1024.0,
        })
    }
}
