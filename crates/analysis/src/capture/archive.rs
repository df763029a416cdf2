//! Unpacks archives into a temporary folder, for the ordinary readers.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use flate2::bufread::MultiGzDecoder;
use lzma_rust2::XzReader;
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use super::paths::{self, folder_of};
use super::text;
use crate::scratch::Scratch;
use crate::{Error, Health, Issue};

const MAX_ENTRIES: usize = 250_000;
/// The target of a link is a path, which is short.
const LONGEST_LINK: u64 = 4096;

/// Whether a file's name is that of an archive, also after a browser has put ` (1)` into it.
pub(super) fn is_archive(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let (stem, end) = name.rsplit_once('.').unwrap_or_default();
    ["zip", "tar", "tgz", "txz", "tzst"].contains(&end)
        || (["gz", "xz", "zst"].contains(&end) && stem.contains(".tar"))
}

/// The archives of one capture. They lie side by side, as if unpacked into neighbouring folders.
#[derive(Debug, Default)]
pub(super) struct Unpacked {
    scratch: Option<Scratch>,
    /// Each folder, with the archive that it stands for.
    folders: Vec<(PathBuf, PathBuf)>,
}

impl Unpacked {
    /// Unpacks `archive`, and gives the folder in which its content begins.
    pub(super) fn add(&mut self, archive: &Path) -> Result<PathBuf, Error> {
        let failed = |cause| Error::Io { path: archive.to_owned(), cause };
        let canonical = archive.canonicalize().map_err(failed)?;
        if !self.folders.iter().any(|(_, known)| *known == canonical) {
            let folder = self.new_folder().map_err(|cause| {
                failed(io::Error::new(cause.kind(), format!("no temporary folder: {cause}")))
            })?;
            let limit = text::unpacked_limit(paths::size(archive));
            let mut sink = Sink { root: &folder, limit, bytes: 0, entries: 0, links: Vec::new() };
            sink.unpack(archive).map_err(failed)?;
            self.folders.push((folder, canonical.clone()));
        }
        let (folder, _) =
            self.folders.iter().find(|(_, known)| *known == canonical).expect("added");
        Ok(below_lone_folders(folder))
    }

    fn new_folder(&mut self) -> io::Result<PathBuf> {
        let scratch = match &mut self.scratch {
            Some(scratch) => scratch,
            none => {
                none.insert(Scratch::new_in(&std::env::temp_dir().canonicalize()?)?.with_janitor())
            }
        };
        // Parts of a capture are looked for two folders above others, and must find nothing there.
        let folder = scratch.path().join(format!("archives/{:06}", self.folders.len()));
        scratch.undisturbed(|| fs::create_dir_all(&folder)).map(|()| folder)
    }

    /// `path` as the user knows it: an unpacked file is the archive's name, then the entry's.
    pub(super) fn shown(&self, path: &Path) -> PathBuf {
        let renamed = self.folders.iter().find_map(|(folder, archive)| {
            Some(archive.components().chain(path.strip_prefix(folder).ok()?.components()).collect())
        });
        renamed.unwrap_or_else(|| path.to_owned())
    }

    /// `health`, with its files named in that way.
    pub(super) fn shown_health(&self, health: Health) -> Health {
        let shown = |mut issue: Issue| {
            issue.files.iter_mut().for_each(|file| *file = self.shown(file));
            for (folder, archive) in &self.folders {
                let [folder, archive] = [folder, archive].map(|path| path.to_string_lossy());
                issue.message = issue.message.replace(&*folder, &archive);
            }
            issue
        };
        if self.folders.is_empty() {
            health
        } else {
            health.into_issues().into_iter().map(shown).collect()
        }
    }
}

/// An archive of `~/.cache/run` has its content below a hidden folder, where no search would go.
fn below_lone_folders(folder: &Path) -> PathBuf {
    let entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().take(2).collect();
    match &entries[..] {
        [only] if only.file_type().is_ok_and(|kind| kind.is_dir()) => {
            below_lone_folders(&only.path())
        }
        _ => folder.to_owned(),
    }
}

/// Writes the entries of one archive below `root`.
struct Sink<'a> {
    root: &'a Path,
    limit: u64,
    bytes: u64,
    entries: usize,
    /// Each link with its target. They are made last, so that nothing is written through one.
    links: Vec<(PathBuf, PathBuf)>,
}

impl Sink<'_> {
    fn unpack(&mut self, archive: &Path) -> io::Result<()> {
        let mut file = BufReader::with_capacity(1 << 16, text::open(archive)?);
        match file.fill_buf()? {
            [] => Err(io::Error::other("the file is empty")),
            [b'P', b'K', 3 | 5, 4 | 6, ..] => self.zip(file),
            [0x1f, 0x8b, ..] => self.tar(&mut MultiGzDecoder::new(file)),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => self.tar(&mut XzReader::new(file, true)),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => {
                let mut frame = StreamingDecoder::new(file).map_err(io::Error::other)?;
                self.tar(&mut frame).and_then(|()| check_sum(&frame.into_frame_decoder()))
            }
            _ => self.tar(&mut file),
        }?;
        self.make_links();
        Ok(())
    }

    fn tar(&mut self, stream: &mut dyn Read) -> io::Result<()> {
        let mut archive = tar::Archive::new(stream);
        for entry in archive.entries()? {
            let mut entry = entry.map_err(damaged)?;
            let (name, kind) = (entry.path()?.into_owned(), entry.header().entry_type());
            let size = entry.size();
            self.count(size).map_err(|cause| in_entry(&name, cause))?;
            let place = self.place(&name);
            match entry.link_name()? {
                Some(target) if kind.is_hard_link() => {
                    self.links.push((place, self.place(&target)))
                }
                Some(target) if kind.is_symlink() => self.link(place, &target),
                _ if kind.is_file() || kind.is_gnu_sparse() || kind.is_contiguous() => {
                    self.write(&place, size, &mut entry).map_err(|cause| in_entry(&name, cause))?
                }
                _ => {}
            }
        }
        // Checksums come last. A whole archive ends in two empty blocks, of which one is left.
        match io::copy(&mut archive.into_inner().take(self.limit), &mut io::sink())
            .map_err(damaged)?
        {
            0 => Err(damaged(io::ErrorKind::UnexpectedEof.into())),
            _ => Ok(()),
        }
    }

    fn zip(&mut self, file: BufReader<File>) -> io::Result<()> {
        let mut archive = zip::ZipArchive::new(file).map_err(|cause| damaged(cause.into()))?;
        let mut names = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).map_err(|cause| damaged(cause.into()))?;
            // Some Windows programs write their own separator.
            names.push(PathBuf::from(entry.name().replace('\\', "/")));
            self.count(entry.size()).map_err(|cause| in_entry(&names[index], cause))?;
        }
        for (index, name) in names.iter().enumerate() {
            let mut take = || {
                let (mut entry, place) = (archive.by_index(index)?, self.place(name));
                if entry.is_symlink() {
                    self.link(place, io::read_to_string(entry.take(LONGEST_LINK))?.as_ref());
                } else if !entry.is_dir() {
                    self.write(&place, entry.size(), &mut entry)?;
                }
                Ok(())
            };
            take().map_err(|cause| in_entry(name, cause))?;
        }
        Ok(())
    }

    /// Refuses by what an entry states, before any of it is read.
    fn count(&mut self, size: u64) -> io::Result<()> {
        (self.entries, self.bytes) = (self.entries + 1, self.bytes.saturating_add(size));
        if self.entries > MAX_ENTRIES {
            let cause =
                format!("it has more than the limit of {MAX_ENTRIES} entries; unpack it yourself");
            return Err(io::Error::other(cause));
        }
        if self.bytes > self.limit { Err(text::over_limit(self.limit)) } else { Ok(()) }
    }

    /// Where an entry goes. As `tar` does, it drops a leading `/` and each `..`.
    fn place(&self, name: &Path) -> PathBuf {
        let plain = name.components().filter(|part| matches!(part, Component::Normal(_)));
        self.root.components().chain(plain).collect()
    }

    fn write(&self, place: &Path, size: u64, content: &mut dyn Read) -> io::Result<()> {
        // Not `create_dir_all`, which would bring back a root that Ctrl-C has just removed.
        let missing =
            folder_of(place).ancestors().take_while(|it| *it != self.root && !it.is_dir());
        missing.collect::<Vec<_>>().into_iter().rev().try_for_each(fs::create_dir)?;
        let mut out = io::BufWriter::with_capacity(1 << 16, File::create(place)?);
        // One byte more, so that the reader gets to the end, where it checks the sum.
        let copied = io::copy(&mut content.take(size + 1), &mut out)?;
        out.into_inner()?;
        if copied == size { Ok(()) } else { Err(damaged(io::ErrorKind::UnexpectedEof.into())) }
    }

    fn link(&mut self, place: PathBuf, target: &Path) {
        let target = folder_of(&place).join(target);
        self.links.push((place, target));
    }

    /// Makes the links that stay inside, and so can only lead to other entries.
    fn make_links(&self) {
        for (place, target) in &self.links {
            // All earlier links lead inside, so the folder is made inside.
            _ = self.root.is_dir() && fs::create_dir_all(folder_of(place)).is_ok();
            if let Some(real) =
                target.canonicalize().ok().filter(|real| real.starts_with(self.root))
            {
                _ = std::os::unix::fs::symlink(real, place);
            }
        }
    }
}

fn check_sum(frame: &FrameDecoder) -> io::Result<()> {
    match frame.get_checksum_from_data().zip(frame.get_calculated_checksum()) {
        Some((stated, found)) if stated != found => {
            Err(damaged(io::Error::other("wrong checksum")))
        }
        _ => Ok(()),
    }
}

fn damaged(cause: io::Error) -> io::Error {
    io::Error::other(format!("the archive is cut off or damaged ({cause}); copy it again"))
}

fn in_entry(name: &Path, cause: io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("entry {}: {cause}", name.display()))
}
