//! What all dispatches of one opened capture share.

use super::archive::Unpacked;
use super::objects::SuppliedObject;
use super::options::OpenOptions;
use super::shared::Shared;

#[derive(Debug)]
pub(super) struct Context {
    pub(super) options: OpenOptions,
    pub(super) supplied: Vec<SuppliedObject>,
    pub(super) shared: Shared,
    pub(super) unpacked: Unpacked,
}
