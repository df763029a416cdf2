//! The code of a recording: its code objects, and the listing that rocprofv3 saved.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use wavelens_codeobj::CodeObject;
use wavelens_decode::{Pc, Timing};

use super::Recording;
use crate::capture::layout::Layout;
use crate::capture::objects::Object;
use crate::capture::paths::has_extension;
use crate::capture::placement::Clues;
use crate::capture::saved::{SavedCount, SavedListing, SavedRows};
use crate::capture::{stats_csv, ui};
use crate::listing::Block;
use crate::{Cost, Health, Issue, Listing, Symbol};

impl Recording {
    /// Whether the listing is to be disassembled. Wave files come with their own.
    pub(crate) fn has_code_objects(&self) -> bool {
        (self.has_traces() && !self.process.objects.is_empty()) || !self.context.supplied.is_empty()
    }

    pub(in crate::capture) fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| {
            let traces = self.files.traces.values().map(PathBuf::as_path).collect();
            let clues =
                Clues { gpu: self.gpu(), family: self.family(), traces, saved: &|| self.saved() };
            Layout::of(&clues, &self.process, self.agent(), &self.context.supplied)
        })
    }

    pub(in crate::capture) fn object(&self, id: u64) -> Option<&Object> {
        let supplied = self.layout().supplied.iter().find(|object| object.id == id);
        let own = || self.process.objects.get(&id).filter(|it| self.has_traces() || self.lists(it));
        supplied.or_else(own)
    }

    /// Whether the saved listing shows that `object`, which only lies nearby, is the one that ran.
    fn lists(&self, object: &Object) -> bool {
        let symbols = self.saved().blocks.iter().filter_map(|block| block.symbol.as_ref());
        let mut symbols = symbols.filter(|symbol| symbol.pc.code_object == object.id).peekable();
        let has = |code: &CodeObject, symbol: &Symbol| {
            code.symbols()
                .iter()
                .any(|its| its.address == symbol.pc.address && *its.name == *symbol.mangled)
        };
        symbols.peek().is_some()
            && object.open().is_ok_and(|code| symbols.all(|symbol| has(code, symbol)))
    }

    pub(crate) fn code_object(&self, id: u64) -> Option<&CodeObject> {
        self.object(id)?.open().ok().map(|object| &**object)
    }

    pub(crate) fn funcmap(&self, code_object: u64) -> Option<String> {
        let section =
            self.code_object(code_object).and_then(|object| object.section(".sqtt_funcmap"));
        let saved = || self.saved().funcmaps.get(&code_object).cloned();
        section.map(|bytes| String::from_utf8_lossy(bytes).into_owned()).or_else(saved)
    }

    /// The best saved listing that can be read; it is empty if there is none.
    pub(crate) fn saved(&self) -> &SavedListing {
        &self.read_saved().0
    }

    pub(crate) fn saved_health(&self) -> &Health {
        &self.read_saved().1
    }

    fn read_saved(&self) -> &(SavedListing, Health) {
        self.saved.get_or_init(|| {
            let mut health = Health::default();
            let rows = self.files.listings().find_map(|file| health.keep(self.read_rows(&file)));
            (
                rows.map(|rows| SavedListing::new(rows, &self.context.shared)).unwrap_or_default(),
                health,
            )
        })
    }

    fn read_rows(&self, file: &Path) -> Result<SavedRows, Issue> {
        let mut rows =
            if has_extension(file, "json") { ui::read_code(file) } else { stats_csv::read(file) }?;
        if self.context.options.timing == Timing::default() {
            rows.count_barriers_once();
        }
        Ok(rows)
    }

    pub(crate) fn saved_listing(&self) -> &Arc<Listing> {
        self.saved_listing.get_or_init(|| self.share_listing(self.saved().blocks.clone()))
    }

    /// The listing of `blocks`, which other dispatches of the same code have too.
    pub(crate) fn share_listing(&self, blocks: Vec<Arc<Block>>) -> Arc<Listing> {
        self.context.shared.listing(blocks)
    }

    /// The rows of the saved listing that were hit. Few dispatches need them, so they are not kept.
    pub(crate) fn saved_totals(&self) -> Vec<(Pc, Cost)> {
        self.read_rows(&self.saved().count.file).map(|rows| rows.hit()).unwrap_or_default()
    }

    pub(crate) fn saved_lines(&self) -> &[Pc] {
        &self.saved().pc_of_line
    }

    /// What each saved file counts. Those that cannot be read go into `health`.
    pub(crate) fn saved_counts(&self, health: &mut Health) -> Vec<SavedCount> {
        let known = self.saved.get().map(|(saved, _)| &saved.count);
        let count = |file: PathBuf| match known.filter(|known| known.file == file) {
            Some(known) => Some(known.clone()),
            None => health.keep(self.read_rows(&file)).map(|rows| rows.count()),
        };
        self.files.listings().filter_map(count).collect()
    }
}
