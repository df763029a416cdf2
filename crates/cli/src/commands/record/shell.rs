//! Commands for the user to paste.

use std::ffi::OsString;

use wavelens_output::text::printable;

/// The words as any POSIX shell has to be given them, on one line that is safe to print.
pub(super) fn line(words: &[OsString]) -> String {
    let quoted = |word: &OsString| {
        let plain = word.to_str().filter(|text| printable(text) == *text);
        plain
            .and_then(|text| shlex::try_quote(text).ok())
            .map_or_else(|| spelled_out(word.as_encoded_bytes()), Into::into)
    };
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

fn spelled_out(word: &[u8]) -> String {
    let byte = |byte: &u8| match byte {
        b'\n' => r"\n".to_owned(),
        b' '..=b'~' if !br"\'%-!".contains(byte) => char::from(*byte).to_string(),
        _ => format!(r"\{byte:03o}"),
    };
    let body = word.iter().rposition(|byte| *byte != b'\n').map_or(0, |last| last + 1);
    let text: String = word[..body].iter().map(byte).collect();
    // `$(…)` drops the newlines at its end.
    format!(r#""$(printf '{text}')"{}"#, r"$'\n'".repeat(word.len() - body))
}

#[test]
fn a_shell_gives_back_each_word() {
    use std::os::unix::ffi::OsStringExt;
    let words = [&b"a b"[..], b"", b"it's $(x)", b"-1\n2\t%s\\'", b"\x1b[2J", b"\xff", b"end\n\n"];
    let line = line(&words.map(|word| OsString::from_vec(word.into())));
    assert!(!line.contains(char::is_control), "{line:?}");
    let script = format!(r"printf '%s\0' {line}");
    let output = std::process::Command::new("bash").args(["-c", &script]).output().unwrap();
    assert_eq!(output.stdout, [words.join(&0), vec![0]].concat());
}
