//! The code that waves ran, fetched as they reach it and reduced to flat arrays.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::classify::Class;
use super::node::{Link, Mark, Node, Role};
use super::runs::{NOWHERE, Runs, way_of};
use super::{Code, Rules};
use crate::{Instruction, Pc};

/// How far ahead of a wave code is fetched.
const LONGEST_RUN: usize = 512;

pub(super) type NodeId = u32;

/// What is kept from wave to wave.
#[derive(Default)]
pub(super) struct Cache {
    nodes: Vec<Node>,
    by_pc: FxHashMap<Pc, Option<NodeId>>,
    pub runs: Runs,
    /// Whether some line's class is a guess.
    pub has_doubtful_lines: bool,
    has_raw_addresses: bool,
    has_missing_lines: bool,
}

impl Cache {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.by_pc.clear();
        self.runs.clear();
        (self.has_doubtful_lines, self.has_raw_addresses, self.has_missing_lines) =
            Default::default();
    }

    /// The barrier waits of which waves have shown something.
    pub fn marks(&self) -> BTreeMap<Pc, Mark> {
        self.nodes
            .iter()
            .filter(|node| node.mark != Mark::Unseen)
            .map(|node| (node.pc, node.mark))
            .collect()
    }

    /// Drops what another trace may see differently: raw addresses, and code that was missing.
    pub fn keep_code_objects(&mut self) {
        self.runs.fix_ups.clear();
        if self.has_raw_addresses {
            self.by_pc.retain(|pc, _| pc.code_object != 0);
            if self.by_pc.is_empty() {
                return self.clear();
            }
        }
        if self.has_missing_lines {
            self.by_pc.retain(|_, node| node.is_some());
            self.runs.clear();
            for node in &mut self.nodes {
                node.run = None;
                if node.role != Role::EndProgram {
                    node.links = [Link::Unasked; 2];
                }
            }
        }
        (self.has_raw_addresses, self.has_missing_lines) = (false, false);
    }
}

pub(super) struct Program<'a> {
    pub cache: &'a mut Cache,
    pub code: &'a mut dyn Code,
    pub rules: Rules,
}

impl Program<'_> {
    #[inline]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.cache.nodes[id as usize]
    }

    #[inline]
    pub fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.cache.nodes[id as usize]
    }

    pub fn find(&mut self, pc: Pc) -> Option<NodeId> {
        let cache = &mut *self.cache;
        *cache.by_pc.entry(pc).or_insert_with(|| {
            let line = pc.is_known().then(|| self.code.line(pc)).flatten();
            let node = line.and_then(|line| Node::new(pc, line, self.rules));
            cache.has_raw_addresses |= pc.code_object == 0;
            cache.has_missing_lines |= node.is_none();
            let node = node?;
            cache.has_doubtful_lines |= node.role == Role::Opaque || node.class == Class::Guessed;
            cache.nodes.push(node);
            Some(cache.nodes.len() as NodeId - 1)
        })
    }

    /// The line after `id`: its target if it is a branch that `jumped`, else its successor.
    #[inline]
    pub fn follow(&mut self, id: NodeId, jumped: bool) -> Option<NodeId> {
        let node = self.node(id);
        let exit = usize::from(jumped && node.class == Class::Branch);
        match node.links[exit] {
            Link::To(next) => Some(next),
            Link::Missing => None,
            Link::Unasked => self.link(id, exit),
        }
    }

    #[inline(never)]
    fn link(&mut self, id: NodeId, exit: usize) -> Option<NodeId> {
        let node = self.node(id);
        let next = self.find(Pc::new(node.pc.code_object, node.exits[exit]));
        self.node_mut(id).links[exit] = next.map_or(Link::Missing, Link::To);
        next
    }

    /// Gives `instructions` their addresses from the line `first` on, for as long as each matches
    /// its line outright. Returns how many did, and the line that comes next.
    #[inline]
    pub fn match_runs(
        &mut self,
        first: NodeId,
        instructions: &mut [Instruction],
    ) -> (usize, Option<NodeId>) {
        let (mut matched, mut at) = (0, self.run_from(first) as usize);
        loop {
            let count;
            (count, at) = self.cache.runs.match_from(at, &mut instructions[matched..]);
            matched += count;
            let node = Some(self.cache.runs.stops[at].node).filter(|&node| node != NOWHERE);
            let way = instructions.get(matched).and_then(way_of);
            if way.zip(node).and_then(|(way, node)| self.link_runs(at, node, way)).is_none() {
                return (matched, node);
            }
        }
    }

    /// Finds and remembers where one way out of the branch at `at` leads.
    #[inline(never)]
    fn link_runs(&mut self, at: usize, node: NodeId, way: usize) -> Option<()> {
        let branch = Some(node).filter(|&id| self.node(id).class == Class::Branch)?;
        let next = self.follow(branch, way == 0)?;
        self.cache.runs.stops[at].onward[way] = self.run_from(next);
        Some(())
    }

    /// Where the run from `id` on starts.
    #[inline]
    fn run_from(&mut self, id: NodeId) -> u32 {
        self.node(id).run.unwrap_or_else(|| self.build_run(id))
    }

    #[inline(never)]
    fn build_run(&mut self, first: NodeId) -> u32 {
        let start = self.cache.runs.len();
        let mut next = Some(first);
        for _ in 0..LONGEST_RUN {
            let Some(id) = next.filter(|&id| self.node(id).run.is_none()) else { break };
            self.node_mut(id).run = Some(self.cache.runs.len());
            let node = self.node(id);
            if !node.is_passed_over() {
                let fix_up = match node.role {
                    _ if node.class == Class::Branch => break,
                    Role::Plain | Role::WaitCount => None,
                    Role::FixUp(fix_up) => Some(fix_up),
                    _ => break,
                };
                let (pc, accepts) = (node.pc, node.accepts);
                self.cache.runs.push(id, pc, accepts, fix_up);
            }
            next = self.follow(id, false);
        }
        let (node, pc) = next.map_or((NOWHERE, Pc::UNKNOWN), |id| (id, self.node(id).pc));
        self.cache.runs.end(node, pc);
        start
    }
}
