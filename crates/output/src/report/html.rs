//! The page around the viewer's bundle. A capture's text gets into it only as Base64.

use std::io::{self, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::part::Part;

const SCRIPT: &str = include_str!("../../viewer/dist/viewer.js");
const STYLE: &str = include_str!("../../viewer/dist/viewer.css");
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; \
                      connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'";

/// Where the page finds its parts.
#[derive(Clone, Copy, Debug)]
pub(super) enum Parts {
    Embedded,
    Served,
}

pub(super) fn start(out: &mut dyn Write, parts: Parts) -> io::Result<()> {
    let parts = match parts {
        Parts::Embedded => "embedded",
        Parts::Served => "served",
    };
    write!(
        out,
        r#"<!doctype html>
<html lang="en" data-parts="{parts}">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>Wavelens</title>
<link rel="icon" href="data:,">
<style>{STYLE}</style>
<body>
<div id="app"><p class="empty">Reading the trace… If this stays, the file is cut off: copy it again. <noscript>This page needs JavaScript.</noscript></p></div>
<script>{SCRIPT}</script>
"#
    )
}

pub(super) fn embed(out: &mut dyn Write, (name, bytes): &Part) -> io::Result<()> {
    let text = BASE64_STANDARD.encode(bytes);
    writeln!(out, r#"<script type="application/gzip" id="part-{name}">{text}</script>"#)
}

pub(super) fn end(out: &mut dyn Write) -> io::Result<()> {
    // By this the page knows that its file is whole.
    writeln!(out, "<template id=\"end\"></template>\n</body>\n</html>")
}
