//! What a run of a program takes.

use anyhow::{Context, Result};

use crate::tool::Tool;

/// Processor time and peak resident memory.
#[derive(Clone, Copy)]
pub struct Usage {
    pub seconds: f64,
    pub megabytes: f64,
}

impl Usage {
    /// The least time and memory of each tool, in runs that take turns. A busy machine only adds.
    pub fn least<const N: usize>(tools: [&Tool; N], runs: usize) -> Result<[Usage; N]> {
        let mut least = [Usage {
            seconds: f64::INFINITY,
            megabytes: f64::INFINITY,
        }; N];
        for _ in 0..runs {
            for (least, tool) in least.iter_mut().zip(tools) {
                let usage = Usage::of(tool)?;
                least.seconds = least.seconds.min(usage.seconds);
                least.megabytes = least.megabytes.min(usage.megabytes);
            }
        }
        Ok(least)
    }

    fn of(tool: &Tool) -> Result<Usage> {
        // GNU time cuts its times to hundredths, which would distort a ratio to a short run.
        let script = r#"TIMEFORMAT='%3U %3S'; time command time --format=%M "$@""#;
        let timed = (tool.clone()).under(Tool::new("bash").args(["-c", script, "bash"]));
        let output = timed.output()?;
        timed.check(&output)?;
        let mut figures = output
            .stderr
            .split_whitespace()
            .rev()
            .map(str::parse::<f64>);
        let mut figure = || anyhow::Ok(figures.next().context("`time` printed too little")??);
        let (system, user, kilobytes) = (figure()?, figure()?, figure()?);
        Ok(Usage {
            seconds: user + system,
            megabytes: kilobytes / 1024.0,
        })
    }
}
