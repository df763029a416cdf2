//! An edit as a user types it.

use std::fmt;
use std::str::FromStr;

use wavelens_machine::text::number;

const FORMS: &str = "an edit is \"drop ADDRESS\", \"loosen ADDRESS COUNT\", \"loosen ADDRESS vmcnt(N) ...\", \
    \"move FIRST[-LAST] before ADDRESS\", \"move FIRST[-LAST] after ADDRESS\" or \"remove FIRST[-LAST]\"";

/// A change to try on the model, such as `move 0x2600-0x2640 before 0x22cc`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EditRequest {
    text: String,
    /// The first and the last address of the instructions that it is about.
    pub(super) addresses: [u64; 2],
    pub(super) change: Change,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Change {
    Remove,
    /// Each counter's name, or none for the first that the wait has, with its count.
    Loosen(Vec<(Option<String>, u8)>),
    Move {
        goal: u64,
        is_after: bool,
    },
}

impl FromStr for EditRequest {
    type Err = String;

    fn from_str(text: &str) -> Result<EditRequest, String> {
        let lower =
            text.to_lowercase().replace(['–', '—'], "-").replace("..", "-").replace(" - ", "-");
        let words: Vec<_> = lower
            .split(|c: char| c.is_whitespace() || ":=,".contains(c))
            .filter(|word| !word.is_empty())
            .collect();
        let address = |word: &str| {
            number(word)
                .and_then(|value| u64::try_from(value).ok())
                .ok_or_else(|| format!("{word:?} is no address; {FORMS}"))
        };
        let [verb, place, rest @ ..] = &words[..] else { return Err(FORMS.into()) };
        let (first, last) = place.split_once('-').unwrap_or((place, place));
        let addresses = [address(first)?, address(last)?];
        let change = match (*verb, rest) {
            _ if addresses[0] > addresses[1] => {
                return Err(format!("the range {place} runs backwards"));
            }
            ("drop" | "remove", []) => Change::Remove,
            ("move", [goal] | ["before" | "to", goal]) => {
                Change::Move { goal: address(goal)?, is_after: false }
            }
            ("move", ["after", goal]) => Change::Move { goal: address(goal)?, is_after: true },
            ("loosen", ["to", counts @ ..] | counts) if !counts.is_empty() && first == last => {
                Change::Loosen(counts.iter().map(|word| count(word)).collect::<Result<_, _>>()?)
            }
            _ => return Err(FORMS.into()),
        };
        Ok(EditRequest {
            text: text.split_whitespace().collect::<Vec<_>>().join(" "),
            addresses,
            change,
        })
    }
}

fn count(word: &str) -> Result<(Option<String>, u8), String> {
    let (name, digits) = word
        .trim_end_matches(')')
        .split_once('(')
        .map_or((None, word), |(name, digits)| (Some(name), digits));
    let count =
        number(digits).and_then(|count| u8::try_from(count).ok()).filter(|count| *count < 64);
    Ok((
        name.map(str::to_owned),
        count.ok_or_else(|| format!("{word:?} is no count from 0 to 63"))?,
    ))
}

impl fmt::Display for EditRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
