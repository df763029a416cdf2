//! Lists the instructions of a disassembly that are not known, or that are shorter than their
//! least size: `llvm-objdump -d FILE... | cargo run --example unknown gfx950`.

use std::collections::BTreeMap;
use std::time::Instant;

use wavelens_decode::Pc;
use wavelens_machine::{Code, Row, Target};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let name = std::env::args().nth(1).unwrap_or_default();
    let target = Target::named(&name).ok_or("name a GPU, such as gfx950")?;
    let listing = std::io::read_to_string(std::io::stdin())?;
    let (mut rows, mut address) = (Vec::new(), 0);
    for (text, encoding) in listing.lines().filter_map(|line| line.split_once("// ")) {
        let size_bytes = 4 * encoding.split(' ').filter(|word| word.len() == 8).count() as u32;
        rows.push(Row { pc: Pc::new(1, address), size_bytes, text: text.trim() });
        address += u64::from(size_bytes);
    }
    let start = Instant::now();
    let code = Code::new(target, rows.iter().copied(), []);
    println!("{} instructions in {:.3?}", rows.len(), start.elapsed());

    let mut faults = BTreeMap::new();
    for (row, one) in rows.iter().zip(code.instructions()) {
        let is_short = row.size_bytes < one.least_size_bytes.into();
        let fault = if one.is_known() { is_short.then_some("short") } else { Some("unknown") };
        if let Some(fault) = fault {
            faults.entry((fault, &one.mnemonic)).or_insert((0, row.text)).0 += 1;
        }
    }
    for ((fault, _), (count, example)) in faults {
        println!("{fault} {count} times: {example}");
    }
    Ok(())
}
