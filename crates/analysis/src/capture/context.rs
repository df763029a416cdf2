//! What all dispatches of one opened capture share.

use super::archive::Unpacked;
use super::objects::SuppliedObject;
use super::options::OpenOptions;

#[derive(Debug)]
pub(super) struct Context {
    pub(super) options: OpenOptions,
    pub(super) supplied: Vec<SuppliedObject>,
    pub(super) unpacked: Unpacked,
}
