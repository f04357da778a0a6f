//! Memory in which every address holds something, for code that computes addresses from nothing.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use dagsel_runtime::ir::Space;

use crate::evaluate::Fault;
use crate::value::Byte;

/// No aligned access is longer.
const PAGE: u64 = 256;

#[derive(Debug, Default)]
pub(super) struct OpenMemory {
    /// By space and first address.
    pages: BTreeMap<(Space, u64), Vec<Byte>>,
}

/// What an address holds at first. Read as a float of any width, it is an ordinary number.
fn initial(space: Space, address: u64) -> Byte {
    let noise = fastrand::Rng::with_seed(address ^ u64::from(space.code()) << 56).u8(..);
    Some(if address.is_multiple_of(2) {
        noise
    } else {
        0x3f + (noise & 0x81)
    })
}

impl OpenMemory {
    pub fn bytes(&mut self, space: Space, address: u64, size: u64) -> Result<&mut [Byte], Fault> {
        let (first, offset) = (address - address % PAGE, address % PAGE);
        if offset.saturating_add(size) > PAGE {
            let reason = format!("{size} bytes at {address:#x} span two pages of open memory");
            return Err(Fault::Undefined(reason));
        }
        let page = match self.pages.entry((space, first)) {
            Entry::Occupied(page) => page.into_mut(),
            Entry::Vacant(page) => {
                page.insert((0..PAGE).map(|at| initial(space, first + at)).collect())
            }
        };
        Ok(&mut page[offset as usize..(offset + size) as usize])
    }

    /// The bytes that are no longer what they were.
    pub fn changes(&self) -> BTreeMap<(Space, u64), Byte> {
        let bytes = self.pages.iter().flat_map(|(&(space, first), page)| {
            (0..)
                .zip(page)
                .map(move |(at, byte)| ((space, first + at), *byte))
        });
        bytes
            .filter(|&((space, address), byte)| byte != initial(space, address))
            .collect()
    }
}
