//! Numbers, names and places as people read them.

use std::borrow::Cow;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};
use wavelens_analysis::{Dispatch, Frame, Resources, Source};

/// Spells out the characters that a terminal would act on.
pub fn printable(text: &str) -> Cow<'_, str> {
    let acts =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(acts) {
        return text.into();
    }
    text.chars()
        .map(|c| if acts(c) { c.escape_default().collect() } else { c.to_string() })
        .collect()
}

/// `1,234,567`.
pub(crate) fn count(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", count(thousands), number % 1000),
    }
}

/// `1 wave`, `2 waves`.
pub fn counted(number: u64, noun: &str) -> String {
    let ending = match noun.strip_suffix('y') {
        _ if number == 1 => return format!("1 {noun}"),
        Some(stem) => format!("{stem}ies"),
        None if noun.ends_with("ch") => format!("{noun}es"),
        None => format!("{noun}s"),
    };
    format!("{} {ending}", count(number))
}

/// `1,234.5`.
pub(crate) fn mean(value: f64) -> String {
    let tenths = (value * 10.0).round() as u64;
    format!("{}.{}", count(tenths / 10), tenths % 10)
}

/// A share of 0 to 1 as a percentage that is never rounded to none or all.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        0.0 => "0%".into(),
        100.0 => "100%".into(),
        ..0.05 => "<0.1%".into(),
        percent @ 99.9..100.0 => format!("{:.1}%", percent.min(99.9)),
        percent => format!("{percent:.1}%"),
    }
}

/// Cuts text to `width` columns, with an ellipsis if it was longer.
pub(crate) fn cut(text: &str, width: usize) -> Cow<'_, str> {
    if text.width() <= width {
        return text.into();
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(1);
        used < width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// Shortens an instruction to `width` columns. Its flags and counts, such as `lds`, `sc1` and
/// `vmcnt(0)`, say more than its later operands, which go first.
pub(crate) fn short_instruction(text: &str, width: usize) -> Cow<'_, str> {
    let Some((_, last)) = text.rsplit_once(", ").filter(|_| text.width() > width) else {
        return cut(text, width);
    };
    let flags = last
        .split(' ')
        .skip(1)
        .filter(|word| !word.contains([':', '[']) || word.starts_with("th:"));
    let tail: String = flags.map(|flag| format!(" {flag}")).collect();
    let room = |tail: &str| width.saturating_sub(tail.width());
    // Where not even the mnemonic would be left, the last flag has to do.
    let is_tight = room(&tail) <= text.find(' ').unwrap_or(0);
    let tail = if is_tight { &tail[tail.rfind(' ').unwrap_or(0)..] } else { &tail };
    cut(&format!("{}{tail}", cut(text, room(tail))), width).into_owned().into()
}

/// Shortens a C++ name to `width` columns by dropping what says least: the return type, the
/// parameters, the namespaces of template arguments, then those arguments from the inside out.
pub fn short_name(name: &str, width: usize) -> String {
    if name.width() <= width {
        return name.to_owned();
    }
    let name = name.strip_prefix("void ").unwrap_or(name).replace("(anonymous namespace)::", "");
    let name = without_parameters(&name);
    let folded = (1..=8).rev().map(|depth| fold_templates(name, depth));
    let mut candidates = std::iter::once(name.to_owned()).chain(folded);
    let fitting = candidates.find(|candidate| candidate.width() <= width);
    fitting.unwrap_or_else(|| cut(&fold_templates(name, 1), width).into_owned())
}

fn without_parameters(name: &str) -> &str {
    let mut depth = 0;
    let opening = name.char_indices().rev().find(|(_, c)| {
        depth += i32::from(*c == ')') - i32::from(*c == '(');
        depth <= 0
    });
    opening.filter(|(at, c)| *c == '(' && *at > 0).map_or(name, |(at, _)| &name[..at])
}

/// Keeps what is in brackets down to `kept_depth`, without their namespaces.
fn fold_templates(name: &str, kept_depth: usize) -> String {
    let (mut short, mut depth) = (String::new(), 0usize);
    for c in name.chars() {
        if matches!(c, '>' | ')') {
            depth = depth.saturating_sub(1);
        }
        if depth <= kept_depth {
            short.push(c);
            if matches!(c, '<' | '(') && depth == kept_depth {
                short.push('…');
            }
            if let Some(before) = short.strip_suffix("::").filter(|_| depth > 0) {
                let outer = before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
                short.truncate(if outer.len() < before.len() { outer.len() } else { short.len() });
            }
        }
        depth += usize::from(matches!(c, '<' | '('));
    }
    short
}

/// The last part of a source path.
pub fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// `kernel.hip:30`.
pub(crate) fn short_place(frame: &Frame) -> String {
    base_name(&frame.to_string()).to_owned()
}

/// The line in the kernel itself, and the innermost one that was inlined there.
pub(crate) fn place(source: &Source) -> String {
    let mut lines = source.frames().iter().filter(|frame| frame.line.is_some()).map(short_place);
    match (lines.next(), lines.next_back()) {
        (Some(inner), Some(outer)) => format!("{outer} > {inner}"),
        (only, _) => only.unwrap_or_default(),
    }
}

/// `dispatch 6`, or the name of its files where they state no number.
pub fn dispatch_label(dispatch: &Dispatch) -> String {
    let named =
        || dispatch.location().file_name().unwrap_or_default().to_string_lossy().into_owned();
    dispatch.number().map_or_else(named, |number| format!("dispatch {number}"))
}

/// Where its files are, from the working directory if they are under it.
pub(crate) fn location(dispatch: &Dispatch) -> String {
    let (location, here) = (dispatch.location(), std::env::current_dir().unwrap_or_default());
    let location = location
        .strip_prefix(here)
        .ok()
        .filter(|path| path.file_name().is_some())
        .unwrap_or(&location);
    location.display().to_string()
}

/// The GPU, or else its generation.
pub(crate) fn gpu(dispatch: &Dispatch) -> Option<String> {
    let family =
        || Some(dispatch.engines().iter().find_map(|engine| engine.header)?.family.to_string());
    dispatch
        .gpu()
        .map(str::to_owned)
        .or_else(family)
        .or_else(|| Some(format!("gfx{}", dispatch.gfxip()?)))
}

/// The resources that are known, in one line.
pub(crate) fn resources(all: &Resources) -> String {
    let figure = |value: Option<u32>, unit: &str| Some(format!("{} {unit}", count(value?.into())));
    let unless_zero = |value: Option<u32>, unit| figure(value.filter(|value| *value > 0), unit);
    let shape = |size: Option<[u32; 3]>, what| size.map(|[x, y, z]| format!("{what} {x}x{y}x{z}"));
    let parts = [
        figure(all.vgprs, "VGPRs"),
        unless_zero(all.agprs, "of them AGPRs"),
        figure(all.sgprs, "SGPRs"),
        figure(all.lds_bytes, "B LDS")
            .map(|lds| if all.lds_is_least { format!("at least {lds}") } else { lds }),
        figure(all.scratch_bytes, "B scratch"),
        unless_zero(all.vgpr_spills, "VGPRs spilled"),
        unless_zero(all.sgpr_spills, "SGPRs spilled"),
        all.wave_size.map(|lanes| format!("wave{lanes}")),
        shape(all.workgroup_size, "workgroup"),
        shape(all.grid_size, "grid"),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_names_lose_the_least_telling_parts_first() {
        let name = "void at::(anonymous namespace)::map<4, at::native::Abs<float>>(int, std::array<char*, 2>)";
        assert_eq!(short_name(name, 200), name);
        assert_eq!(short_name(name, 40), "at::map<4, at::native::Abs<float>>");
        assert_eq!(short_name(name, 22), "at::map<4, Abs<float>>");
        assert_eq!(short_name(name, 20), "at::map<4, Abs<…>>");
        assert_eq!(short_name(name, 6), "at::m…");
    }

    #[test]
    fn a_share_is_never_rounded_to_none_or_all() {
        assert_eq!(
            [0.0, 0.0001, 0.5, 0.99999, 1.0].map(percent),
            ["0%", "<0.1%", "50.0%", "99.9%", "100%"]
        );
    }

    #[test]
    fn escape_sequences_stay_text() {
        assert_eq!(printable("a\x1b[2J\nü"), "a\\u{1b}[2J\\nü");
    }
}
