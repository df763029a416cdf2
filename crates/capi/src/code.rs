//! The two sources of instruction text: a client's callback, and loaded code objects.

use std::ffi::CStr;

use wavelens_codeobj::CodeObjectSet;
use wavelens_decode::{Code, Line, Pc};

use crate::types::{Callback, IsaCallback, Status};

const FIRST_CAPACITY: usize = 64;
/// No line of assembly is near this long; a client that asks for more is confused.
const LARGEST_CAPACITY: u64 = 1 << 16;

pub struct ClientCode {
    callback: Callback<IsaCallback>,
    buffer: Vec<u8>,
}

impl ClientCode {
    pub fn new(callback: Callback<IsaCallback>) -> ClientCode {
        ClientCode { callback, buffer: vec![0; FIRST_CAPACITY] }
    }

    /// Returns the status, the text's length and the instruction's size.
    fn ask(&mut self, pc: Pc, mut length: u64) -> (Status, u64, u64) {
        let (Callback { function, userdata }, mut size) = (self.callback, 0);
        // A client that claims more than it wrote must not be read as repeating its last answer.
        self.buffer.fill(0);
        // SAFETY: the client gave this function for code, and the buffer holds `length` bytes.
        let status = unsafe {
            function(self.buffer.as_mut_ptr().cast(), &mut size, &mut length, pc, userdata)
        };
        (status, length, size)
    }
}

impl Code for ClientCode {
    fn line(&mut self, pc: Pc) -> Option<Line<'_>> {
        let mut answer = self.ask(pc, self.buffer.len() as u64);
        if let (Status::OUT_OF_RESOURCES, needed @ ..=LARGEST_CAPACITY, _) = answer {
            self.buffer.resize(self.buffer.len().max(needed as usize), 0);
            answer = self.ask(pc, needed);
        }
        let (Status::SUCCESS, length, size) = answer else { return None };
        let written = self.buffer.get(..length as usize).unwrap_or(&self.buffer);
        let written = CStr::from_bytes_until_nul(written).map_or(written, CStr::to_bytes);
        // A callback that threw in Python has set nothing, and its status is an accident.
        if written.is_empty() && size == 0 {
            return None;
        }
        Some(Line { text: str::from_utf8(written).ok()?, size })
    }
}

pub struct LoadedCode<'a> {
    objects: &'a CodeObjectSet,
    text: String,
}

impl<'a> LoadedCode<'a> {
    pub fn new(objects: &'a CodeObjectSet) -> Self {
        LoadedCode { objects, text: String::new() }
    }
}

impl Code for LoadedCode<'_> {
    fn line(&mut self, pc: Pc) -> Option<Line<'_>> {
        let instruction = self.objects.instruction_at(pc.code_object, pc.address).ok()?;
        self.text = instruction.text;
        Some(Line { text: &self.text, size: instruction.size.into() })
    }
}
