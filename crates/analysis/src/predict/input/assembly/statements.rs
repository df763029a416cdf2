//! Sorts the lines of assembly, or of a disassembler's text, into the statements of each function.

use rustc_hash::FxHashSet;
use wavelens_machine::text::{mnemonic, words};

use super::directives::{self, Directives, needs_assembler};
use super::lines::Line;
use super::symbols::is_in_name;
use super::{Fault, Item};
use crate::Source;

/// Real ones reach about 200.
const LONGEST_INSTRUCTION: usize = 1000;
const PREPROCESSOR: [&str; 5] = ["#define", "#include", "#if", "#ifdef", "#ifndef"];

/// A function, before its GPU is known.
#[derive(Debug, Default)]
pub(super) struct Written<'a> {
    /// Empty in a bare run of instructions.
    pub name: &'a str,
    pub statements: Vec<Statement<'a>>,
}

#[derive(Debug)]
pub(super) struct Statement<'a> {
    pub item: Item<'a>,
    pub line: usize,
    pub source: Source,
}

impl Written<'_> {
    pub(super) fn instructions(&self) -> impl DoubleEndedIterator<Item = (usize, &str)> {
        self.statements.iter().filter_map(|statement| match &statement.item {
            Item::Instruction { text, .. } => Some((statement.line, &**text)),
            _ => None,
        })
    }
}

pub(super) fn of<'a>(lines: &'a [Line<'_>]) -> Result<(Directives, Vec<Written<'a>>), Fault> {
    let goals = branch_goals(lines);
    let names = &function_names(lines) - &goals;
    let (mut directives, mut all) = (Directives::default(), vec![Written::default()]);
    let is_listed = lines.iter().any(|line| addressed(&line.code).is_some());
    // Whether the latest instruction but for padding goes on to the next.
    let mut runs_on = false;
    for Line { number, code, comment } in lines {
        let add = |all: &mut Vec<Written<'a>>, item, source: &Source| {
            let statement = Statement { item, line: *number, source: source.clone() };
            if let Some(function) = all.last_mut() {
                function.statements.push(statement);
            }
        };
        if code.trim().is_empty() && PREPROCESSOR.contains(&mnemonic(comment)) {
            return Err((*number, needs_assembler(mnemonic(comment))));
        }
        if let Some((_, gpu)) = comment.split_once(", for ").filter(|_| *number == 1 && is_listed) {
            directives.gpu = Some(gpu.trim().into());
        }
        let mut rest = code.trim();
        if let Some(name) = heading(rest) {
            if !runs_on && !goals.contains(name) && !name.starts_with("label_") {
                all.push(Written { name, statements: Vec::new() });
            }
            add(&mut all, Item::Label(name), &directives.source);
            continue;
        }
        while let Some((label, after)) = label(rest).filter(|_| directives.is_in_code()) {
            if is_file_format(after) {
                break;
            }
            if names.contains(label) {
                all.push(Written { name: label, statements: Vec::new() });
            }
            add(&mut all, Item::Label(label), &directives.source);
            rest = after;
        }
        let assignment = rest.split_once('=').filter(|it| it.0.trim_end().chars().all(is_in_name));
        if let Some((name, expression)) = assignment {
            directives.symbols.set(name, expression);
        } else if rest.starts_with('.') || !directives.is_in_code() {
            let whole = if directives.is_in_code() { rest } else { code };
            if let Some(item) = directives.take(whole).map_err(|cause| (*number, cause))? {
                add(&mut all, item, &directives.source);
            }
        } else if rest.len() > LONGEST_INSTRUCTION {
            return Err((*number, "this line is too long for an instruction".into()));
        } else if !rest.is_empty() && !is_file_format(rest) && !rest.starts_with("Disassembly of") {
            let (listed_at, rest) = addressed(rest).map_or((None, rest), |it| (Some(it.0), it.1));
            let (found_at, bytes) = found(comment).unzip();
            let text = directives.symbols.respell(rest);
            runs_on = match mnemonic(&text) {
                "s_nop" | "s_code_end" => runs_on,
                other => !["s_endpgm", "s_branch", "s_setpc_b64", "s_set_pc_i64"].contains(&other),
            };
            add(
                &mut all,
                Item::Instruction { text, found_at: found_at.or(listed_at), bytes },
                &directives.source,
            );
        }
    }
    match (directives.missing_end(), lines.last()) {
        (Some(end), Some(last)) => Err((last.number, format!("the file ends before {end}"))),
        _ => Ok((directives, all)),
    }
}

/// The labels that start functions. A kernel's descriptor comes after its code.
fn function_names<'a>(lines: &'a [Line<'_>]) -> FxHashSet<&'a str> {
    let (mut typed, mut global) = (FxHashSet::default(), FxHashSet::default());
    for line in lines.iter().filter(|line| line.code.trim_start().starts_with('.')) {
        let (directive, mut arguments) = directives::split(&line.code);
        let name = arguments.next().map(mnemonic);
        match &*directive {
            ".type" if line.code.trim_end().ends_with("function") => typed.extend(name),
            ".amdhsa_kernel" => typed.extend(name),
            ".globl" | ".global" => global.extend(name),
            _ => {}
        }
    }
    let code: Vec<_> =
        lines.iter().map(|line| line.code.trim()).filter(|it| !it.is_empty()).collect();
    let listed = code.windows(2).filter(|pair| addressed(pair[1]).is_some());
    typed.extend(
        listed.filter_map(|pair| Some(label(pair[0])?.0)).filter(|it| !it.starts_with("label_")),
    );
    if typed.is_empty() { global } else { typed }
}

fn branch_goals<'a>(lines: &'a [Line<'_>]) -> FxHashSet<&'a str> {
    let branches = lines.iter().filter(|line| mnemonic(&line.code).contains("branch"));
    branches.filter_map(|line| words(&line.code).last()).collect()
}

/// A label at the start of a line, and what follows it.
fn label(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = line.split_once(':')?;
    let name = name.trim_end().trim_matches('"');
    (!name.is_empty() && name.chars().all(is_in_name)).then(|| (name, rest.trim_start()))
}

/// llvm-objdump's `0000000000001f00 <saxpy>:`.
fn heading(line: &str) -> Option<&str> {
    let (address, name) = line.strip_suffix(">:")?.split_once(" <")?;
    u64::from_str_radix(address, 16).is_ok().then_some(name)
}

/// `wavelens disasm`'s `0x2010  s_endpgm`.
fn addressed(line: &str) -> Option<(u64, &str)> {
    let (address, rest) = line.trim_start().strip_prefix("0x")?.split_once(char::is_whitespace)?;
    Some((u64::from_str_radix(address, 16).ok()?, rest.trim_start()))
}

fn is_file_format(line: &str) -> bool {
    line.ends_with("file format elf64-amdgpu")
}

/// The address and the length in llvm-objdump's `// 000000001F00: C00A0100 00000008`.
fn found(comment: &str) -> Option<(u64, u32)> {
    let (address, encoding) = comment.strip_prefix("// ")?.split_once(": ")?;
    let is_word = |word: &&str| word.len() == 8 && u32::from_str_radix(word, 16).is_ok();
    let words = encoding.split(' ').take(8).take_while(is_word).count() as u32;
    Some((u64::from_str_radix(address, 16).ok()?, 4 * words)).filter(|_| words > 0)
}
