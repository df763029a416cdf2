//! Which GPU a dispatch ran on, and its listing as code for that GPU.

use wavelens_decode::Family;
use wavelens_machine::{Choice, Code, Row, Target};

use crate::{Dispatch, Listing};

impl Dispatch {
    /// The facts about its GPU. Where the capture does not name one that is known, the trace's
    /// family and the code's opcodes decide, and the choice says what was assumed.
    pub fn target(&self) -> Choice {
        let of_header = self.engines().iter().find_map(|engine| Some(engine.header?.family));
        let of_version = Family::ALL.iter().copied().find(|it| Some(it.gfxip()) == self.gfxip());
        let texts = self.listing().rows().iter().map(|row| &*row.text);
        Target::choose(self.gpu(), of_header.or(of_version), texts)
    }
}

impl Listing {
    /// Its rows parsed for `target`, under the same indexes.
    pub fn code(&self, target: &'static Target) -> Code {
        let rows = self.rows().iter();
        let rows = rows.map(|row| Row { pc: row.pc, size_bytes: row.size_bytes, text: &row.text });
        Code::new(target, rows, self.symbols().iter().map(|symbol| symbol.rows.clone()))
    }
}
