//! Joins what a mnemonic says with what its operands and modifiers say.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::opcode::{Layout, Opcode};
use super::operands::Operands;
use super::{Access, Action, Descriptor, Flaw, Traits, Unit, flaw, matrix, size};
use crate::register::{Operand, Use};
use crate::target::{Isa, Target};
use crate::text::{number, words};

/// Reads instructions for one GPU, and remembers what it worked out for each mnemonic.
#[derive(Debug)]
pub struct Parser<'a> {
    target: &'a Target,
    opcodes: FxHashMap<Box<str>, Opcode>,
    /// What the last `s_set_vgpr_msb` chose: two bits for each of three sources, then the result.
    banks: u8,
}

impl<'a> Parser<'a> {
    /// A parser for the code of `target`.
    pub fn new(target: &'a Target) -> Parser<'a> {
        Parser { target, opcodes: FxHashMap::default(), banks: 0 }
    }

    /// Reads one instruction, with or without a comment after it. It never fails: what is not
    /// understood gives a descriptor that is not [known](Descriptor::is_known).
    ///
    /// After `s_set_vgpr_msb`, VGPRs are those of the banks that it chose, until the next one.
    pub fn parse(&mut self, text: &str) -> Descriptor {
        let text = text.trim_ascii_start();
        if text.starts_with("s_set_vgpr_msb") {
            self.banks = words(text).next().and_then(number).unwrap_or(0) as u8;
        }
        let Some((first, second)) =
            text.starts_with("v_dual_").then(|| text.split_once("::")).flatten()
        else {
            return self.single(text);
        };
        let (mut both, second) = (self.single(first), self.single(second.trim_ascii_start()));
        both.traits |= second.traits;
        both.lane_operations += second.lane_operations;
        both.least_size_bytes = both.least_size_bytes.max(second.least_size_bytes);
        both.reads.retain(|read| !second.reads.contains(read));
        both.reads.extend(second.reads);
        both.writes.extend(second.writes);
        both
    }

    /// What is wrong with an instruction that has no comment, as far as that is cheap to tell.
    pub fn flaw(&mut self, text: &str) -> Option<Flaw> {
        let (target, parts) = (self.target, if text.starts_with("v_dual_") { 2 } else { 1 });
        text.splitn(parts, "::").find_map(|part| {
            self.with_opcode(part.trim_ascii_start(), |opcode, rest| {
                flaw::find(opcode, rest.trim_ascii(), target)
            })
        })
    }

    fn single(&mut self, text: &str) -> Descriptor {
        let (target, banks) = (self.target, self.banks);
        self.with_opcode(text, |opcode, rest| describe(opcode, rest, target, banks))
    }

    #[inline]
    fn with_opcode<T>(&mut self, text: &str, read: impl FnOnce(&Opcode, &str) -> T) -> T {
        let is_end = |byte: u8| byte <= b' ' || byte == b';';
        let (word, rest) = text.split_at(text.bytes().position(is_end).unwrap_or(text.len()));
        if let Some(opcode) = self.opcodes.get(word) {
            return read(opcode, rest);
        }
        let opcode = self.opcodes.entry(word.into()).or_insert(Opcode::of(word, self.target));
        read(opcode, rest)
    }
}

fn describe(opcode: &Opcode, rest: &str, target: &Target, banks: u8) -> Descriptor {
    let operands = Operands::of(rest);
    let name = &*opcode.mnemonic;
    let mut all = Descriptor {
        mnemonic: opcode.mnemonic.clone(),
        unit: opcode.unit,
        traits: opcode.traits,
        cycles: opcode.cycles,
        action: Action::None,
        access: opcode.access,
        matrix: opcode.matrix,
        lane_bytes: opcode.lane_bytes,
        offset_bytes: 0,
        lane_operations: opcode.lane_operations,
        least_size_bytes: size::of(opcode, &operands, target),
        reads: SmallVec::new(),
        writes: SmallVec::new(),
    };
    let (mut layout, mut returns) = (opcode.layout, opcode.returns);
    let mut implicit = None;
    match opcode.unit {
        Unit::Internal | Unit::Branch | Unit::Message => {
            let uncommented = rest.split([';', '/']).next().unwrap_or_default();
            all.action = Action::of(name, uncommented.trim_ascii(), target.isa);
        }
        Unit::Valu if layout == Layout::Result && operands.keeps_part(all.traits) => {
            layout = Layout::Merges;
        }
        Unit::Matrix if name.ends_with("f8f6f4") => {
            let formats = [["cbsz", "matrix_a_fmt"], ["blgp", "matrix_b_fmt"]].map(|names| {
                let stated = names.iter().find_map(|name| operands.value(name)).unwrap_or("0");
                number(stated).unwrap_or(
                    2 * i64::from(stated.ends_with('6')) + 4 * i64::from(stated.ends_with('4')),
                )
            });
            if let Some(shape) = &mut all.matrix {
                all.cycles = matrix::narrowed(shape, formats[0].min(formats[1]), name, target);
            }
        }
        Unit::VectorMemory | Unit::ScalarMemory | Unit::Lds => {
            let constant = operands.last_constant.filter(|_| opcode.unit == Unit::ScalarMemory);
            all.offset_bytes =
                operands.value("offset").and_then(number).or(constant).unwrap_or(0) as i32;
            let asks = |word: &&str| matches!(*word, "glc" | "sc0") || word.contains("RETURN");
            returns |= all.has(Traits::ATOMIC) && operands.modifiers.iter().any(asks);
            if returns || operands.has("gds") {
                all.access = Access::of(name, returns, operands.has("gds"), target);
            }
            let streams = |word: &&str| matches!(*word, "nt" | "slc") || word.ends_with("_NT");
            all.traits.set(Traits::STREAMING, operands.modifiers.iter().any(streams));
            if operands.has("lds") && all.has(Traits::LOAD) {
                (layout, implicit) = (Layout::Address, Some(Operand::M0));
                all.traits |= Traits::INTO_LDS;
            }
        }
        _ => {}
    }
    for (place, register) in &operands.registers {
        let bank = || banks >> (2 * field(&all, *place, layout, returns, operands.count)) & 3;
        let register = if banks == 0 { *register } else { register.in_bank(bank()) };
        assign(&mut all, register, *place, layout, returns, operands.count);
    }
    // The short forms may leave VCC out.
    if opcode.unit == Unit::Valu {
        let vcc = if target.isa <= Isa::Cdna4 { Operand::VCC } else { Operand::VCC.low_half() };
        if layout == Layout::Compares && operands.count == 2 && !name.starts_with("v_cmpx") {
            all.writes.push(vcc);
        }
        implicit = (operands.count == 3 && name.ends_with("cndmask_b32")).then_some(vcc);
    }
    all.reads.extend(opcode.implicit_reads.iter().copied().chain(implicit));
    let named = all.writes.first().map(|write| write.first);
    all.writes
        .extend(opcode.implicit_writes.iter().copied().filter(|write| Some(write.first) != named));
    let is_vector_alu = opcode.unit == Unit::Valu;
    all.traits.set(
        Traits::WRITES_SCALAR,
        is_vector_alu && all.writes.iter().any(|write| !write.first.is_vector()),
    );
    if all.lane_bytes == 0 && all.has(Traits::LOAD | Traits::STORE) && !all.has(Traits::INTO_LDS) {
        all.lane_bytes = operands.registers.first().map_or(0, |data| 4 * u16::from(data.1.count));
    }
    if operands.is_unreadable && opcode.unit != Unit::Branch {
        all.traits |= Traits::UNKNOWN;
    }
    all
}

/// The field that holds the operand at `place`, of `count`: source 0, 1 or 2, or 3 for the result.
fn field(all: &Descriptor, place: u8, layout: Layout, returns: bool, count: u8) -> u8 {
    let results = match layout {
        Layout::Sources | Layout::Address => 0,
        Layout::Compares => u8::from(count > 2),
        Layout::AddressThenData => u8::from(returns),
        Layout::TwoResults => 2,
        _ => 1,
    };
    let source = place.checked_sub(results);
    source.map_or(3, |source| if all.has(Traits::LOAD) { 0 } else { source.min(2) })
}

/// Enters the operand at `place`, of `count`, among the reads and the writes.
fn assign(
    all: &mut Descriptor,
    register: Operand,
    place: u8,
    layout: Layout,
    returns: bool,
    count: u8,
) {
    use Use::{Accumulator, Address, Data, Preserved};
    let (read, is_written) = match (layout, place) {
        (Layout::Result | Layout::Matrix | Layout::Load, 0) | (Layout::TwoResults, 0 | 1) => {
            (None, true)
        }
        (Layout::Compares, 0) if count > 2 => (None, true),
        (Layout::AddressThenData, 0) if returns => (None, true),
        (Layout::Accumulates, 0) => (Some(Accumulator), true),
        (Layout::Merges | Layout::HalfLoad, 0) => (Some(Preserved), true),
        (Layout::Swaps, 0 | 1) => (Some(Data), true),
        (Layout::Matrix, 3) => (Some(Accumulator), false),
        (Layout::DataThenAddress, 0) => (Some(Data), returns),
        (Layout::AddressThenData, _) if place > u8::from(returns) && register.first.is_vector() => {
            (Some(Data), false)
        }
        (Layout::Load | Layout::HalfLoad | Layout::Address, _) => (Some(Address), false),
        (Layout::AddressThenData | Layout::DataThenAddress, _) => (Some(Address), false),
        _ => (Some(Data), false),
    };
    all.reads.extend(read.map(|usage| register.used_as(usage)));
    if is_written {
        let returns_half = layout == Layout::DataThenAddress && all.mnemonic.contains("cmpswap");
        all.writes.push(if returns_half { register.low_half() } else { register });
    }
}
