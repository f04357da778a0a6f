//! The `messages` suite: each kernel of `xtask/conformance/messages.cl` must send what Intel's compiler
//! sends for it, as Intel's disassembler names that.
//!
//! The simulator cannot tell whether a generation has a message, or whether a fence is enough.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{Check, Report};
use crate::corpus::Source;
use crate::failure::{Kind, attempt};
use crate::files::{make_empty, matching};
use crate::igc::Platform;
use crate::suite::Harness;
use crate::{parallel, workspace};

const KERNELS: &str = "xtask/conformance/messages.cl";

/// The messages of each kernel.
type Sent = BTreeMap<String, Vec<String>>;

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    let mut checks = parallel::flat_map(&Platform::ALL, |it| compare(harness, *it))?;
    checks.retain(|it| harness.wants(&it.name));
    Ok(vec![Report::new("messages", checks)])
}

fn compare(harness: &Harness, platform: Platform) -> Result<Vec<Check>> {
    let folder = workspace::scratch().join("messages").join(platform.cpu);
    let (ours, theirs) = (folder.join("dagsel"), folder.join("ocloc"));
    let mut options = vec!["-cl-std=CL2.0"];
    options.extend((platform.cpu == "pvc").then_some("-DNO_IMAGES"));
    let (path, text) = (
        Path::new(KERNELS),
        fs::read(workspace::root().join(KERNELS))?,
    );

    make_empty(&theirs)?;
    fs::write(theirs.join("messages.cl"), &text)?;
    platform.compiler(&theirs, "messages.cl", &options).run()?;

    options.push("-includeopencl-c.h");
    let source = Source {
        path,
        options: &Vec::from_iter(options.into_iter().map(String::from)),
        has_double: true,
    };
    let ir = (harness.corpus).by_recipe(&format!("messages/{}", platform.cpu), source, text)?;
    let select = harness.dagsel.visa(&ir.path, platform.cpu);
    platform.finalize_strictly(&ours, &with_handles_bound(&select.text()?), false)?;

    let workarounds = Check {
        name: format!("{}/workarounds", platform.cpu),
        verdict: attempt(same_workarounds(platform, &theirs))?,
    };
    let (ours, theirs) = (sent(&ours)?, sent(&theirs)?);
    ensure!(
        !ours.is_empty() && ours.keys().eq(theirs.keys()),
        "the kernels differ"
    );
    let check = |((name, ours), theirs): ((_, Vec<_>), Vec<_>)| {
        let detail = format!("sends {ours:?}, and ocloc {theirs:?}");
        let failure = select.failure(Kind::Wrong, "other messages than Intel's compiler");
        Check {
            name: format!("{}/{name}", platform.cpu),
            verdict: (ours == theirs)
                .then_some(())
                .ok_or(failure.with_detail(detail)),
        }
    };
    Ok(ours
        .into_iter()
        .zip(theirs.into_values())
        .map(check)
        .chain([workarounds])
        .collect())
}

/// Our options for the finalizer must be among IGC's, and have all that it names as workarounds.
fn same_workarounds(platform: Platform, dump: &Path) -> Result<()> {
    let listings = matching(dump, "*.asm")?;
    let listing = fs::read_to_string(listings.first().context("ocloc left no listing")?)?;
    let theirs = listing
        .lines()
        .find_map(|it| it.strip_prefix("//.full_options"));
    let theirs = Vec::from_iter(theirs.unwrap_or_default().split_whitespace());
    let ours = Vec::from_iter(platform.workarounds.split_whitespace());
    let mut named = theirs
        .iter()
        .filter(|it| it.starts_with("-wa") || it.ends_with("WA"));
    let agree = !theirs.is_empty()
        && named.all(|it| ours.contains(it))
        && ours.iter().all(|it| theirs.contains(it));
    platform
        .finalizer(dump, "FILE")
        .require(agree, "other workarounds than ocloc's")
}

/// Makes 0 of each image and sampler that is an argument, since only a constant descriptor is decoded.
/// No kernel has another argument whose bytes it reads.
fn with_handles_bound(visa: &str) -> String {
    let bound = |line: &str| match line.rsplit_once(' ') {
        Some((head, handle))
            if head.contains(" mov ")
                && handle.starts_with("argument")
                && handle.contains("_ub") =>
        {
            format!("{head} 0x0:ub\n")
        }
        _ => format!("{line}\n"),
    };
    visa.lines().map(bound).collect()
}

fn sent(folder: &Path) -> Result<Sent> {
    let read = |path: &std::path::PathBuf| {
        let listing = fs::read_to_string(path)?;
        let name = listing.lines().find_map(|it| it.strip_prefix("//.kernel "));
        Ok((
            name.context("a listing has no kernel")?.to_owned(),
            messages(&listing),
        ))
    };
    matching(folder, "*.asm")?.iter().map(read).collect()
}

/// In their order, except that the scheduler may sort those between two fences as it likes.
fn messages(listing: &str) -> Vec<String> {
    let mut all = Vec::from_iter(body(listing).filter_map(message));
    let orders = |it: &String| {
        ["fence", "barrier", "flush"]
            .iter()
            .any(|word| it.contains(word))
    };
    all.split_mut(orders).for_each(<[_]>::sort);
    all
}

/// The lines between those that load the payload and those that end the thread. On `dg2` the latter
/// start with a fence if a store had no cache hint.
fn body(listing: &str) -> impl Iterator<Item = &str> {
    let mut is_prologue = false;
    listing.lines().filter(move |line| {
        if line.ends_with(':') {
            is_prologue = line.contains("thread_prolog");
        }
        !is_prologue
            && !line.starts_with("//")
            && !line.contains("EOT")
            && !line.contains("invalid flush type")
    })
}

/// Its type, its lanes and the registers that it returns. Indices and cache hints are left out.
fn message(line: &str) -> Option<String> {
    let mut words = line.split_whitespace().skip_while(|it| it.starts_with('('));
    let (mnemonic, lanes) = (words.next()?, words.next()?.split('|').next()?);
    let name = match mnemonic.split(['.', '_']).next()? {
        "send" | "sends" => {
            let decoded = line.split_once("rd:").map_or("not decoded", |it| it.1);
            decoded
                .split(" //")
                .next()?
                .split(" using ")
                .next()?
                .to_owned()
        }
        "load" | "store" | "atomic" => {
            let is_hint = |it: &&str| ["df", "uc", "ca", "wb", "wt", "st", "ri"].contains(it);
            Vec::from_iter(mnemonic.split('.').filter(|it| !is_hint(it))).join(".")
        }
        _ => return None,
    };
    Some(format!("{name} {lanes})"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn fences_keep_their_place_among_messages() {
        let listing = "per_thread_prolog:\n\
            (W) send.dc0 (8|M0) r1 // wr:1h+0, rd:2; oword block read // $1\n\
            main:\n\
            store.ugm.d32.a64.wb.wb (16|M0) [r4:4] r8:2\n\
            (f0.0) send.smpl (8|M8) r2 // wr:2+2, rd:8; sample using sampler index 1 // $2\n\
            (W) send.ugm (1|M0) r5 // wr:1+0, rd:1; fence.ugm.none.tile // $3\n\
            add (16|M0) r1 r2 r3\n\
            atomic_or.ugm.d32.a64 (16|M0) r1:2 [r4:4]\n\
            (W) send.ts (8|M0) null {EOT} // wr:1+0, rd:0; end of thread\n";
        let expected = [
            "8; sample (8)",
            "store.ugm.d32.a64 (16)",
            "1; fence.ugm.none.tile (1)",
            "atomic_or.ugm.d32.a64 (16)",
        ];
        assert_eq!(super::messages(listing), expected);
    }
}
