//! One instruction in depth.

use std::io;

use wavelens_analysis::explain::{ChainOrigin, InstructionDetail, LoosestWait, Related};

use super::{View, section, words};
use crate::Column::{Figure, Instruction, Label, Text};
use crate::Page;
use crate::text::{count, counted};

impl View<'_> {
    pub(super) fn write_instruction(
        &self,
        page: &mut Page<'_>,
        one: &InstructionDetail,
    ) -> io::Result<()> {
        self.write_title(page, &one.site, one.hits, one.cycles, None)?;
        let list = |names: &[String]| {
            if names.is_empty() { "no register".into() } else { names.join(", ") }
        };
        page.paragraph(&format!("Reads {}. Writes {}.", list(&one.reads), list(&one.writes)))?;
        if !one.is_known {
            page.paragraph("It is not understood, and is taken to read and write every register.")?;
        }
        if !one.reads_from_launch.is_empty() {
            page.paragraph(&format!("As the wave started: {}.", list(&one.reads_from_launch)))?;
        }
        for (what, related) in [("Its wait", &one.wait), ("Its first use", &one.first_use)] {
            let Some(Related { site, mean_cycles, .. }) = related else { continue };
            let when = mean_cycles
                .map(|cycles| format!(", {} cycles after its issue", words::whole(cycles)));
            page.paragraph(&format!(
                "{what}: {}  {}{}",
                words::address(site),
                site.instruction,
                when.unwrap_or_default()
            ))?;
        }
        one.loosest.iter().try_for_each(|each| page.paragraph(&loosest(each)))?;
        self.write_related(page, "Producers", "mean cycles\nbefore", &one.producers)?;
        self.write_related(page, "Consumers", "mean cycles\nafter", &one.consumers)?;
        let origin = match one.chain_origin {
            ChainOrigin::Load => "a load",
            ChainOrigin::KernelArgument => "a kernel argument",
            ChainOrigin::Launch => "what the wave started with",
            _ => return Ok(()),
        };
        if one.chain.is_empty() && one.chain_origin == ChainOrigin::KernelArgument {
            return section(page, "It loads a kernel argument");
        }
        let (all, columns) =
            (View { rows: usize::MAX, ..*self }, [Figure("address"), Instruction, Text("place")]);
        all.write_table(
            page,
            Some(&format!("The chain back to {origin}")),
            columns,
            one.chain.iter(),
            |site| [words::address(site), site.instruction.to_string(), self.place(site)],
        )
    }

    fn write_related(
        &self,
        page: &mut Page<'_>,
        title: &str,
        gap: &'static str,
        all: &[Related],
    ) -> io::Result<()> {
        let columns = [
            Label("registers"),
            Figure(gap),
            Figure("times"),
            Figure("address"),
            Instruction,
            Text("place"),
            Label(""),
        ];
        self.write_table(page, Some(title), columns, all.iter(), |each| {
            [
                each.registers.join(" "),
                each.mean_cycles.map(words::whole).unwrap_or_default(),
                if each.times > 0 { count(each.times) } else { String::new() },
                words::address(&each.site),
                each.site.instruction.to_string(),
                self.place(&each.site),
                if each.is_carried { "around the loop" } else { "" }.to_owned(),
            ]
        })
    }
}

fn loosest(wait: &LoosestWait) -> String {
    let name = wait.counter.name();
    let why = wait.needed_by.as_ref().map(|[operation, user]| {
        format!(": {} needs the result of {}", words::named(user), words::named(operation))
    });
    let allowed = match wait.loosest_count {
        None => format!("No register needs the wait on {name}"),
        Some(count) if count == wait.count => {
            format!("The registers allow no looser count than {name}({count})")
        }
        Some(count) => {
            format!("The registers allow {name}({count}) in place of {name}({})", wait.count)
        }
    };
    let others = wait.without_registers.first().map(|first| {
        format!(
            " It also covers {} with no destination register, such as {}, which a barrier or an \
             access to the same memory may need.",
            counted(wait.without_registers.len() as u64, "operation"),
            words::named(first),
        )
    });
    format!("{allowed}{}.{}", why.unwrap_or_default(), others.unwrap_or_default())
}
