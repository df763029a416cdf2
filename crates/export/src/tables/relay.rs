//! Fills batches on a thread of its own, since saving them takes about as long.

use std::io;
use std::sync::mpsc;

use super::{Batch, Table, TakeFull};

/// Enough that the filling goes on while a row group is written.
const BATCHES_UNDER_WAY: usize = 32;

/// Runs `fill` on a new thread and `take` on this one. `None` if no thread could be started.
pub(super) fn run(
    fill: &(dyn Fn(&mut TakeFull<'_>) -> io::Result<()> + Sync),
    take: &mut dyn FnMut(&Batch) -> io::Result<()>,
) -> Option<io::Result<()>> {
    let (full, arrivals) = mpsc::sync_channel(BATCHES_UNDER_WAY);
    let (returns, empty): (Vec<_>, Vec<_>) = Table::ALL.iter().map(|_| mpsc::channel()).unzip();
    let send = move |batch: &mut Batch| {
        let spare = empty[batch.table as usize].try_recv();
        let mut sent = spare.unwrap_or_else(|_| Batch::new(batch.table));
        sent.take_rows_of(batch);
        full.send(sent).map_err(|_| io::ErrorKind::BrokenPipe.into())
    };
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().spawn_scoped(scope, || fill(&mut { send })).ok()?;
        let taken = arrivals.into_iter().try_for_each(|batch| {
            take(&batch).map(|()| _ = returns[batch.table as usize].send(batch))
        });
        Some(taken.and(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))))
    })
}

#[cfg(test)]
mod tests {
    use super::super::batch::{number, optional, text};
    use super::*;

    /// Two tables in turns, with new texts and with nulls in every batch.
    fn fill(take: &mut TakeFull<'_>) -> io::Result<()> {
        let (mut waits, mut occupancy) = (Batch::new(Table::Waits), Batch::new(Table::Occupancy));
        for round in 0..10 * BATCHES_UNDER_WAY {
            for row in 0..1 + round % 5 {
                let (cell, name) = (|| optional(row.checked_sub(1)), format!("{}", round / 3));
                waits.push([(); 8].map(|()| cell()));
                occupancy.push([
                    number(round),
                    cell(),
                    cell(),
                    cell(),
                    text(&name),
                    cell(),
                    cell(),
                ]);
            }
            for batch in [&mut waits, &mut occupancy] {
                take(batch)?;
                batch.clear();
            }
        }
        Ok(())
    }

    fn content(batch: &Batch) -> Vec<(Vec<Option<i64>>, String)> {
        batch.columns.iter().map(|it| (it.cells().collect(), it.texts.join(" "))).collect()
    }

    #[test]
    fn batches_arrive_unchanged_and_in_order() {
        let (mut direct, mut relayed) = (Vec::new(), Vec::new());
        let keep = |all: &mut Vec<_>, batch: &Batch| {
            all.push(content(batch));
            Ok(())
        };
        fill(&mut |batch| keep(&mut direct, batch)).unwrap();
        run(&fill, &mut |batch| keep(&mut relayed, batch)).unwrap().unwrap();
        assert_eq!(direct.len(), 20 * BATCHES_UNDER_WAY);
        assert!(direct == relayed);
    }

    #[test]
    fn the_error_of_the_taker_ends_both_sides() {
        let result = run(&fill, &mut |_| Err(io::ErrorKind::StorageFull.into())).unwrap();
        assert_eq!(result.unwrap_err().kind(), io::ErrorKind::StorageFull);
    }
}
