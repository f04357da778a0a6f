//! Reads a whole input, up to the size that spans and memory allow.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

const MAX_BYTES: u64 = 1 << 30;

/// The bytes of a file. A file larger than 1 GiB is refused without being read.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    check(size)?;
    read_into(file, Vec::with_capacity(size as usize))
}

/// The bytes of a stream, which must end within 1 GiB.
pub fn read_stream(stream: impl Read) -> io::Result<Vec<u8>> {
    read_into(stream, Vec::new())
}

fn read_into(stream: impl Read, mut bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    check(stream.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64)?;
    Ok(bytes)
}

fn check(size: u64) -> io::Result<()> {
    if size > MAX_BYTES {
        let message = format!("an input may have at most {} GiB", MAX_BYTES >> 30);
        return Err(io::Error::new(ErrorKind::FileTooLarge, message));
    }
    Ok(())
}
