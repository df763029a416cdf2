//! What a listing says by itself, with no trace.

use wavelens_machine::{Access, Action, Choice, Descriptor, Limits, Target, Unit};

use crate::Listing;

/// The part that an instruction plays in the pass over the waves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Plain,
    Matrix,
    Access(Access),
    Wait(Limits),
    /// The instruction that blocks, where a barrier has several.
    Barrier,
    Nop,
    Call,
    Return,
    End,
}

impl Role {
    pub(super) fn of(instruction: &Descriptor) -> Role {
        match instruction.action {
            Action::Wait(limits) => Role::Wait(limits),
            Action::Barrier => Role::Barrier,
            Action::Nop(_) => Role::Nop,
            Action::Call => Role::Call,
            Action::Return => Role::Return,
            Action::End => Role::End,
            _ if instruction.unit == Unit::Matrix => Role::Matrix,
            _ => instruction.access.map_or(Role::Plain, Role::Access),
        }
    }
}

#[derive(Debug)]
pub(super) struct Code<'a> {
    pub listing: &'a Listing,
    pub choice: &'a Choice,
    pub target: &'static Target,
    /// By row.
    pub machine: wavelens_machine::Code,
}

impl<'a> Code<'a> {
    pub(super) fn new(listing: &'a Listing, choice: &'a Choice) -> Code<'a> {
        Code { listing, target: choice.target, machine: listing.code(choice.target), choice }
    }

    pub(super) fn len(&self) -> usize {
        self.listing.rows().len()
    }
}
