//! Routes the tokens of a gfx10, gfx11, gfx12 or MI400 trace to its waves and lists.

mod common_steps;
mod idle_tokens;
mod lanes;
mod lifecycle;
mod log;
pub(crate) mod opcodes;
mod order;
mod packed_step;
mod slots;
mod sort_tokens;
mod steps;
mod stops;
mod wave;

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::Delivery;
use super::body::TooLarge;
use super::columns::each_bit;
use crate::cpu::short_cuts;
use crate::stops::Guide;
use crate::tokens::rdna_reader::{RdnaReader, Stamp, ready_is_early};
use crate::tokens::{Field, Kind, Token};
use crate::{EventKind, Family, OtherSimd, Pc, Place, RealTime, ShaderData, Timing, Warning};
use lifecycle::Cluster;
use log::{OTHER_SIMD_LOG, SLOTS};
use opcodes::{Action, Settings};
use packed_step::PackedStep;
use slots::Slots;
use steps::Steps;

/// Memory that outlives a trace.
#[derive(Default)]
pub(crate) struct Tables {
    slots: Slots,
    steps: Steps,
}

pub(crate) fn decode<'a>(
    trace: &'a [u8],
    tables: &'a mut Tables,
    out: Delivery<'a>,
    guide: Option<&mut dyn Guide>,
) {
    let Tables { slots, steps } = tables;
    let (family, later_timing) = (out.header.family, out.options.timing == Timing::V0_2);
    slots.reset(ready_is_early(family));
    let mut decoder = RdnaDecoder {
        reader: RdnaReader::new(trace, family),
        slots,
        steps,
        settings: Settings {
            family,
            later_timing,
            dp_rate: 0,
            dp_derate: 0,
            fast_transcendental: false,
        },
        traced: Place::default(),
        barrier_waits_may_be_silent: false,
        held: Vec::new(),
        in_tail: false,
        has_fillers: false,
        fillers_counted_at: 0,
        saved: FxHashMap::default(),
        cluster: Cluster::default(),
        unreported_loss: None,
        out,
    };
    match decoder.read_tokens(guide) {
        Ok(ControlFlow::Break(())) => return,
        Ok(_) => {}
        Err(TooLarge) => {
            decoder.out.warn(Warning::TooLarge { byte_offset: decoder.reader.bit_offset / 8 })
        }
    }
    decoder.flush_other_simd();
    if let Some(time) = decoder.unreported_loss {
        decoder.out.event(time, EventKind::PacketLoss);
    }
    decoder.out.finish(trace, decoder.slots.drain().map(|wave| wave.body));
}

struct RdnaDecoder<'a> {
    reader: RdnaReader<'a>,
    slots: &'a mut Slots,
    steps: &'a mut Steps,
    settings: Settings,
    /// The SIMD whose instructions the trace holds; its `slot` means nothing.
    traced: Place,
    barrier_waits_may_be_silent: bool,
    /// Tokens of the latest cycle that a WAVE_READY may still overtake.
    held: Vec<Token>,
    in_tail: bool,
    /// Whether tokens that only move the clock are common, and where they were last counted.
    has_fillers: bool,
    fillers_counted_at: usize,
    /// The entry of each wave that was switched out.
    saved: FxHashMap<Place, Pc>,
    cluster: Cluster,
    /// When packets were lost, until the next passive token reports it.
    unreported_loss: Option<i64>,
    out: Delivery<'a>,
}

/// Whether a token only advances the clock, without being one of the time tokens.
const fn is_passive(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Unknown | AluExec | VmemExec | WaveAlloc | UtilCounter | EventSync)
        || matches!(kind, Popcount1 | Popcount3 | LdsConfig | MediumTime)
}

impl RdnaDecoder<'_> {
    /// Breaks off where a guide says so.
    fn read_tokens(
        &mut self,
        mut guide: Option<&mut dyn Guide>,
    ) -> Result<ControlFlow<()>, TooLarge> {
        let reorders = ready_is_early(self.settings.family);
        loop {
            if self.reader.bit_offset / 8 >= self.out.stop
                && let Some(guide) = &mut guide
                && !self.at_stop(*guide)
            {
                return Ok(ControlFlow::Break(()));
            }
            if self.reader.in_tail && !self.in_tail {
                self.release()?;
                self.in_tail = true;
            }
            if self.held.is_empty() && !self.reader.extending && short_cuts() {
                self.sort_common_tokens()?;
            }
            let Some(token) = self.reader.next() else { break };
            match token.kind() {
                Kind::Nop => self.reader.skip_padding(),
                Kind::Extension => {}
                Kind::Time | Kind::Timestamp => self.follow_time(&token)?,
                _ if !reorders => self.route(&token)?,
                _ if self.in_tail => self.order_in_tail(&token)?,
                _ => self.order(&token)?,
            }
            self.out.report_progress(token.bit_offset / 8, 1 << 20);
        }
        self.release()?;
        (0..SLOTS).try_for_each(|slot| self.slots.stack(slot).map(drop)).map(ControlFlow::Continue)
    }

    fn follow_time(&mut self, token: &Token) -> Result<(), TooLarge> {
        if !self.in_tail {
            self.release_if_past()?;
        }
        if token.kind() == Kind::Timestamp {
            self.timestamp(token);
        }
        Ok(())
    }

    #[inline(always)]
    fn timestamp(&mut self, token: &Token) {
        match Stamp::of(token.layout, token.word) {
            Stamp::Advance { lost_packets: true, .. } => {
                self.out.lost_packets = true;
                self.unreported_loss = Some(token.time);
            }
            Stamp::RealTime { tick } if tick != 0 => {
                let merge = match self.settings.family {
                    Family::Mi400 => true,
                    Family::Gfx12 => !self.in_tail,
                    _ => self.in_tail,
                };
                self.out.real_time(RealTime { cycle: token.time, tick }, merge);
            }
            _ => {}
        }
    }

    #[inline]
    fn route(&mut self, token: &Token) -> Result<(), TooLarge> {
        match token.kind() {
            Kind::WaveStart | Kind::WaveStartExt => self.start(token)?,
            Kind::WaveEnd => self.end(token)?,
            Kind::Inst | Kind::Valu | Kind::ImmedOne => {
                self.log(token, 1 << token.get(Field::Slot))?
            }
            Kind::ImmedMask => self.log(token, token.get(Field::Mask))?,
            Kind::WaveReady => self.log_ready(token)?,
            Kind::NewPc => self.new_pc(token)?,
            Kind::Reg | Kind::RegInit | Kind::Event => _ = self.out.follow_registers(token),
            Kind::ShaderData | Kind::ShaderDataShort => self.shader_data(token),
            Kind::Misc => self.misc(token)?,
            Kind::Header => self.header(token),
            _ => {
                if self.unreported_loss.take().is_some() {
                    self.out.event(token.time, EventKind::PacketLoss);
                }
            }
        }
        Ok(())
    }

    /// Sees to it that the logs can take tokens of `time`.
    #[inline]
    fn prepare_logs(&mut self, time: i64) -> Result<(), TooLarge> {
        if self.slots.can_log(time) {
            return Ok(());
        }
        self.flush_other_simd();
        self.slots.rebase(time)
    }

    /// Logs an instruction token for each of `slots`, which is a set of bits.
    fn log(&mut self, token: &Token, slots: u64) -> Result<(), TooLarge> {
        self.prepare_logs(token.time)?;
        let step = self.settings.step_of(token.layout, token.word);
        if step.action != Action::OtherSimd {
            return self.slots.log(slots, step, token.time);
        }
        let (step, time) = (PackedStep::new(step, OTHER_SIMD_LOG), token.time - self.slots.base);
        while !self.slots.logs.push(step, false, time as i32) {
            self.flush_other_simd();
        }
        Ok(())
    }

    fn log_ready(&mut self, token: &Token) -> Result<(), TooLarge> {
        let slots = token.get(Field::Mask);
        if !self.in_tail {
            self.prepare_logs(token.time)?;
            return self.slots.log_ready(slots, token.time);
        }
        // In the tail it overtakes nothing but the tokens that were held with it.
        for slot in each_bit(slots) {
            self.slots.stack(slot)?.last_mut().into_iter().for_each(|wave| wave.stall(token.time));
        }
        Ok(())
    }

    fn flush_other_simd(&mut self) {
        let mut log = self.slots.logs.get(OTHER_SIMD_LOG);
        for row in 0..log.len() {
            let (time, step) = log.entry(row);
            let (time, step) = (self.slots.base + i64::from(time), step.unpack());
            self.out.other_simd(OtherSimd::new(
                time,
                step.cycles as u16,
                self.traced.cu,
                step.category,
            ));
        }
        log.clear();
    }

    #[inline]
    fn shader_data(&mut self, token: &Token) {
        if !token.flag(Field::NotData) {
            self.out.shader_data(ShaderData {
                time: token.time,
                value: token.get(Field::Value) as u32,
                place: token.place(),
                immediate: token.kind() == Kind::ShaderDataShort,
                privileged: token.flag(Field::Source),
            });
        }
    }

    fn header(&mut self, token: &Token) {
        if Family::of_version(token.get(Field::Version)) != Some(self.settings.family) {
            let cause = "a second header, of another trace version";
            return self.out.warn(Warning::Damaged { byte_offset: token.bit_offset / 8, cause });
        }
        self.flush_other_simd();
        self.traced = token.place();
        self.barrier_waits_may_be_silent = token.flag(Field::ExcludeBarrierWait);
        self.out.header.double_buffered = token.flag(Field::DoubleBuffer);
        self.settings.dp_rate = token.byte(Field::DpRate);
        self.settings.dp_derate = token.byte(Field::DpDerate);
        self.settings.fast_transcendental = token.flag(Field::FastTranscendental);
        self.steps.configure(self.settings);
    }

    fn misc(&mut self, token: &Token) -> Result<(), TooLarge> {
        self.follow_misc_flags(token);
        if token.flag(Field::SaveContext) {
            for slot in 0..SLOTS {
                self.slots.stack(slot)?.last_mut().into_iter().for_each(wave::Wave::hide);
            }
        }
        Ok(())
    }

    /// All that a MISC does outside the waves.
    #[inline(always)]
    fn follow_misc_flags(&mut self, token: &Token) {
        const EVENTS: [(Field, EventKind); 8] = [
            (Field::Lost, EventKind::PacketLoss),
            (Field::SaveContext, EventKind::SaveContext),
            (Field::StallBegin, EventKind::TraceStallBegin),
            (Field::StallEnd, EventKind::TraceStallEnd),
            (Field::ThrottleBegin, EventKind::ThrottleBegin),
            (Field::ThrottleEnd, EventKind::ThrottleEnd),
            (Field::Rinse, EventKind::Rinse),
            (Field::SpmSample, EventKind::SpmSample),
        ];
        for (field, kind) in EVENTS {
            if token.flag(field) {
                self.out.event(token.time, kind);
            }
        }
        self.out.lost_packets |= token.flag(Field::Lost);
        if token.flag(Field::ClusterFirst) || token.flag(Field::ClusterLast) {
            let id = token.byte(Field::ClusterId);
            self.cluster = Cluster { id, ends_with_next_launch: token.flag(Field::ClusterLast) };
        }
    }
}
