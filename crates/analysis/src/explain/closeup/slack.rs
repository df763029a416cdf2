//! The loosest count that one wait could have, by the registers alone.
//!
//! A path is followed as if the wait were not there. Whenever an instruction then touches the
//! result of an operation that is still in flight, the wait must have covered that operation.

use std::collections::{BTreeSet, VecDeque};

use wavelens_machine::{Code, Counter, Descriptor, Order, Traits, Use};

struct Operation {
    row: usize,
    order: Order,
    /// The operations of its order that followed it, now and when the wait last came.
    newer: usize,
    newer_at_wait: Option<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Slack {
    /// The loosest count, the operation that needs it and the instruction that touches its result.
    pub tightest: Option<(usize, [usize; 2])>,
    /// The operations that the wait covers and that write no register.
    pub without_registers: BTreeSet<usize>,
}

impl Slack {
    pub(super) fn follow(
        &mut self,
        code: &Code,
        wait: usize,
        counter: Counter,
        path: impl Iterator<Item = Option<usize>>,
    ) {
        let (mut in_flight, most) =
            (VecDeque::<Operation>::new(), code.target().counter_capacity(counter));
        let ends = |limit: usize, it: &Operation| {
            limit == 0 || it.order != Order::Any && it.newer >= limit
        };
        for row in path {
            let Some(row) = row else {
                in_flight.clear();
                continue;
            };
            let one = &code[row];
            let order = one
                .access
                .and_then(|access| access.queues().find(|it| it.0 == counter))
                .map(|it| it.1);
            in_flight.retain(|it| {
                let needed =
                    it.newer_at_wait.filter(|_| depends(one, order, &code[it.row], it.order));
                self.tighten(needed.map(|count| (count, [it.row, row])));
                needed.is_none()
            });
            match one.limits().and_then(|limits| limits.get(counter)) {
                Some(limit) if row == wait => {
                    for it in &mut in_flight {
                        it.newer_at_wait = Some(if it.order == Order::Any { 0 } else { it.newer });
                        let covered = &code[it.row];
                        let is_effect =
                            covered.has(Traits::STORE | Traits::ATOMIC | Traits::INTO_LDS);
                        if is_effect && covered.writes.is_empty() && ends(limit, it) {
                            self.without_registers.insert(it.row);
                        }
                    }
                }
                Some(limit) => in_flight.retain(|it| !ends(limit, it)),
                None => {}
            }
            if let Some(order) = order {
                in_flight.iter_mut().for_each(|it| it.newer += usize::from(it.order == order));
                in_flight.push_back(Operation { row, order, newer: 0, newer_at_wait: None });
                // A full counter holds the wave up by itself.
                in_flight.retain(|it| it.order == Order::Any || it.newer < most);
                in_flight.drain(..in_flight.len().saturating_sub(4 * most));
            }
        }
    }

    fn tighten(&mut self, other: Option<(usize, [usize; 2])>) {
        self.tightest = self.tightest.into_iter().chain(other).min();
    }

    pub(super) fn merge(mut self, other: Slack) -> Slack {
        self.tighten(other.tightest);
        self.without_registers.extend(other.without_registers);
        self
    }
}

/// Whether `one` must come after the end of `earlier`. A later load of the same queue may have the
/// same destination, since their results arrive in order.
fn depends(one: &Descriptor, order: Option<Order>, earlier: &Descriptor, its_order: Order) -> bool {
    let arrives_later = order == Some(its_order) && its_order != Order::Any;
    let reads = one.reads.iter().filter(|read| !arrives_later || read.usage != Use::Preserved);
    let mut touched = reads.chain(one.writes.iter().filter(|_| !arrives_later));
    !earlier.writes.is_empty()
        && (one.is_opaque()
            || touched
                .any(|it| earlier.writes.iter().any(|result| result.shared_with(*it).is_some())))
}
