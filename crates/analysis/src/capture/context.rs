//! What all dispatches of one opened capture share.

use wavelens_decode::Decoder;

use super::archive::Unpacked;
use super::objects::SuppliedObject;
use super::options::OpenOptions;
use super::shared::Shared;
use super::spares::Spares;

#[derive(Debug)]
pub(super) struct Context {
    pub(super) options: OpenOptions,
    pub(super) supplied: Vec<SuppliedObject>,
    pub(super) shared: Shared,
    /// The allocator does not reuse their aligned tables well, so each new one cost 200 kB for good.
    pub(super) decoders: Spares<Decoder>,
    pub(super) unpacked: Unpacked,
}
