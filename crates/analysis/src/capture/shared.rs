//! One copy of the code that many dispatches ran.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::{Arc, Mutex, PoisonError};

use wavelens_decode::Pc;

use crate::Listing;
use crate::listing::Block;

#[derive(Debug, Default)]
pub(super) struct Shared {
    pub(super) blocks: Pool<Arc<Block>>,
    pub(super) lines: Pool<Arc<[Pc]>>,
    /// Each with its blocks, which keeps their addresses from being used again.
    listings: Pool<(Arc<Listing>, Vec<Arc<Block>>)>,
}

impl Shared {
    pub(super) fn listing(&self, blocks: Vec<Arc<Block>>) -> Arc<Listing> {
        let addresses: Vec<_> = blocks.iter().map(Arc::as_ptr).collect();
        self.listings.get(addresses, || (Arc::new(Listing::new(blocks.clone())), blocks)).0
    }
}

/// Values by a hash of what they are made from, so that this need not be kept too. The hash has 64
/// bits and a random key, so no two meet, by chance or by design.
#[derive(Debug)]
pub(super) struct Pool<T>(RandomState, Mutex<HashMap<u64, T>>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Pool(RandomState::new(), Mutex::default())
    }
}

impl<T: Clone> Pool<T> {
    pub(super) fn get(&self, made_from: impl Hash, make: impl FnOnce() -> T) -> T {
        let (key, all) =
            (self.0.hash_one(made_from), || self.1.lock().unwrap_or_else(PoisonError::into_inner));
        let known = all().get(&key).cloned();
        known.unwrap_or_else(|| {
            let value = make();
            all().entry(key).or_insert(value).clone()
        })
    }
}
