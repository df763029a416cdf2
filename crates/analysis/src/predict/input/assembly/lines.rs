//! Parts text into lines, and the code of each from its comments.

use std::borrow::Cow;

use wavelens_machine::Operand;

use super::Fault;

#[derive(Clone, Debug)]
pub(super) struct Line<'a> {
    /// From 1.
    pub number: usize,
    /// With its indentation.
    pub code: Cow<'a, str>,
    /// The comment that ends it, with its mark.
    pub comment: &'a str,
}

/// The lines that are not empty.
pub(super) fn of(text: &str) -> Result<Vec<Line<'_>>, Fault> {
    let (mut all, mut open_since) = (Vec::new(), None);
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    for (mut rest, number) in lines.zip(1..) {
        let mut line = Line { number, code: Cow::Borrowed(""), comment: "" };
        while !rest.is_empty() {
            if open_since.is_some() {
                let Some((_, after)) = rest.split_once("*/") else { break };
                (open_since, rest) = (None, after);
            }
            let (code, comment) = rest.split_at(code_length(rest));
            line.code += code;
            let Some(inside) = comment.strip_prefix("/*") else {
                line.comment = comment;
                break;
            };
            // gfx1250 names a register above v255 in a comment after its low bits.
            match inside.split_once("*/") {
                Some((name, _)) if line.code.ends_with(' ') && is_high(name) => {
                    line.code += &comment[..name.len() + 4];
                }
                _ => line.code += " ",
            }
            (open_since, rest) = (Some(number), inside);
        }
        if !line.code.trim().is_empty() || !line.comment.is_empty() {
            all.push(line);
        }
    }
    open_since.map_or(Ok(all), |line| Err((line, "this comment never ends".into())))
}

fn is_high(name: &str) -> bool {
    Operand::parse(name).is_some_and(|register| register.first.number() >= 256)
}

/// Up to the first comment that is not in a string.
fn code_length(line: &str) -> usize {
    let (bytes, mut at, mut is_quoted) = (line.as_bytes(), 0, false);
    while at < bytes.len() {
        match bytes[at..] {
            [b'"', ..] => is_quoted = !is_quoted,
            [b'\\', ..] if is_quoted => at += 1,
            [b';' | b'#', ..] | [b'/', b'/' | b'*', ..] if !is_quoted => return at,
            _ => {}
        }
        at += 1;
    }
    line.len()
}

/// What `hipcc -S` writes: the assembly for each GPU and for the host, one after the other. This
/// gives the parts for GPUs, each with its triple, or else all lines as one part.
pub(super) fn parts<'a, 'b>(lines: &'a [Line<'b>]) -> Vec<(&'b str, &'a [Line<'b>])> {
    let triple = |line: &Line<'b>| line.comment.strip_prefix("# __CLANG_OFFLOAD_BUNDLE____START__");
    if !lines.iter().any(|line| triple(line).is_some()) {
        return vec![("", lines)];
    }
    let parts = lines.chunk_by(|_, next| triple(next).is_none());
    let named = parts.filter_map(|part| Some((triple(&part[0])?, part)));
    named.filter(|(triple, _)| triple.contains("amdgcn")).collect()
}
