//! A program held as text, for tests that need no code object.

use std::collections::BTreeMap;
use std::fmt::Write;

use wavelens_decode::{Code, Line, Pc};

/// Lines of assembly with their sizes, by address.
#[derive(Clone, Debug, Default)]
pub struct Listing(pub BTreeMap<Pc, (String, u64)>);

impl Listing {
    /// Four-byte instructions, one after another from `start`.
    pub fn new<T: AsRef<str>>(start: Pc, lines: impl IntoIterator<Item = T>) -> Listing {
        let mut listing = Listing::default();
        listing.add(start, lines);
        listing
    }

    /// Adds more instructions in the same way.
    pub fn add<T: AsRef<str>>(&mut self, start: Pc, lines: impl IntoIterator<Item = T>) {
        for (text, address) in lines.into_iter().zip((start.address..).step_by(4)) {
            self.0.insert(Pc::new(start.code_object, address), (text.as_ref().to_owned(), 4));
        }
    }

    /// Adds the rows of one of rocprofv3's CSV tables. A size is the distance to the next row.
    pub fn add_csv(&mut self, table: &str) {
        let rows: Vec<_> = table.lines().filter_map(instruction_row).collect();
        for (index, &(pc, text)) in rows.iter().enumerate() {
            let next = rows.get(index + 1).filter(|(next, _)| next.code_object == pc.code_object);
            let size = next.map(|(next, _)| next.address.wrapping_sub(pc.address));
            self.0.insert(pc, (text.to_owned(), size.filter(|&size| size <= 20).unwrap_or(4)));
        }
    }

    /// The listing as a stats file of rocprofv3 with no figures in it, under the label `kernel`.
    pub fn to_csv(&self, kernel: &str) -> String {
        let mut table = String::from(
            "\"CodeObj\",\"Vaddr\",\"Instruction\",\"Hitcount\",\"Latency\",\"Stall\",\"Idle\",\"Source\"\n",
        );
        let label = format!("; {kernel}");
        let label_row = self.0.keys().next().map(|pc| (pc, &label));
        for (pc, text) in label_row.into_iter().chain(self.0.iter().map(|(pc, line)| (pc, &line.0)))
        {
            let (object, address, text) = (pc.code_object, pc.address, text.replace('"', "\"\""));
            writeln!(table, "{object},{address},\"{text}\",0,0,0,0,\"\"").expect("a string grows");
        }
        table
    }

    /// The text at `pc`.
    pub fn text(&self, pc: Pc) -> Option<&str> {
        self.0.get(&pc).map(|(text, _)| text.as_str())
    }
}

fn instruction_row(row: &str) -> Option<(Pc, &str)> {
    let (object, rest) = row.split_once(',')?;
    let (address, rest) = rest.split_once(",\"")?;
    let (text, _) = rest.split_once('"').filter(|(text, _)| !text.starts_with(';'))?;
    Some((Pc::new(object.parse().ok()?, address.parse().ok()?), text))
}

impl Code for &Listing {
    fn line(&mut self, pc: Pc) -> Option<Line<'_>> {
        self.0.get(&pc).map(|(text, size)| Line { text, size: *size })
    }
}
