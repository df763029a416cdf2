//! Hands the decoder's records to a client's callback, as C structs.

use std::ffi::c_void;

use wavelens_decode::{self as decode, Family, Record, Warning};

use crate::types::{self, Callback, Info, RecordCallback, RecordType, Status};

impl Callback<RecordCallback> {
    fn call(&self, kind: RecordType, records: *mut c_void, count: usize) -> Status {
        // SAFETY: the client gave this function for records, which live until it returns.
        unsafe { (self.function)(kind, records, count as u64, self.userdata) }
    }

    fn send_one<T>(&self, kind: RecordType, mut record: T) -> Status {
        self.call(kind, (&raw mut record).cast(), 1)
    }

    fn send_all<T, C>(&self, kind: RecordType, records: &[T], convert: impl Fn(&T) -> C) -> Status {
        let mut records: Vec<C> = records.iter().map(convert).collect();
        self.call(kind, records.as_mut_ptr().cast(), records.len())
    }

    /// Sends any record but a warning. `byte_offset` goes into events and dispatches.
    pub fn send(&self, record: Record<'_>, byte_offset: u64) -> Status {
        match record {
            Record::Wave(record) => self.send_one(RecordType::Wave, wave(record)),
            Record::Occupancy(list) => self.send_all(RecordType::Occupancy, list, occupancy),
            Record::Counters(list) => self.send_all(RecordType::PerfEvent, list, perf_event),
            Record::ShaderData(list) => self.send_all(RecordType::ShaderData, list, shader_data),
            Record::RealTime(list) => self.send_all(RecordType::RealTime, list, real_time),
            Record::OtherSimd(list) => self.send_all(RecordType::OtherSimd, list, other_simd),
            Record::RealTimeFrequency(hertz) => self.send_one(RecordType::RealTimeFrequency, hertz),
            Record::Event(record) => self.send_one(RecordType::Event, event(record, byte_offset)),
            Record::Dispatch(record) => {
                self.send_one(RecordType::Dispatch, dispatch(record, byte_offset))
            }
            _ => Status::SUCCESS,
        }
    }
}

/// Delivers the records of one parse call, some of which come only once in it.
pub struct RecordSink {
    callback: Callback<RecordCallback>,
    sent_family: bool,
    sent_frequency: bool,
    sent_info: [bool; 4],
}

impl RecordSink {
    pub fn new(callback: Callback<RecordCallback>) -> RecordSink {
        RecordSink { callback, sent_family: false, sent_frequency: false, sent_info: [false; 4] }
    }

    pub fn begin_buffer(&mut self, family: Family) {
        self.sent_info[Info::DataLost as usize] = false;
        if !std::mem::replace(&mut self.sent_family, true) {
            // The number travels as the pointer itself.
            let gfxip = std::ptr::without_provenance_mut(family.gfxip() as usize);
            self.callback.call(RecordType::Gfxip, gfxip, 0);
        }
    }

    /// A parse goes on whatever the callback returns.
    pub fn accept(&mut self, record: Record<'_>) {
        match record {
            Record::Warning(warning) => {
                let info = match warning {
                    Warning::StitchIncomplete => Info::StitchIncomplete,
                    Warning::WaveIncomplete => Info::WaveIncomplete,
                    _ => Info::DataLost,
                };
                if !std::mem::replace(&mut self.sent_info[info as usize], true) {
                    self.callback.send_one(RecordType::Info, info);
                }
            }
            Record::RealTimeFrequency(_) if std::mem::replace(&mut self.sent_frequency, true) => {}
            _ => _ = self.callback.send(record, 0),
        }
    }
}

fn wave(wave: &decode::Wave<'_>) -> types::Wave {
    types::Wave {
        cu: wave.place.cu,
        simd: wave.place.simd,
        wave_id: wave.place.slot,
        contexts: wave.contexts,
        dispatcher: wave.launch.me << 4 | wave.launch.pipe,
        workgroup_id: wave.launch.workgroup.unwrap_or(0),
        cluster_id: wave.launch.cluster,
        reserved: 0,
        size: size_of::<types::Wave>() as u64,
        begin_time: wave.begin,
        end_time: wave.end,
        timeline_size: wave.timeline.len() as u64,
        instructions_size: wave.instructions.len() as u64,
        timeline_array: wave.timeline.as_ptr(),
        instructions_array: wave.instructions.as_ptr(),
    }
}

fn occupancy(record: &decode::Occupancy) -> types::Occupancy {
    let decode::Occupancy { time, entry, place, launch, start, .. } = *record;
    let workgroup = launch.workgroup.map_or(0, |workgroup| u32::from(workgroup) << 1 | 1);
    types::Occupancy {
        pc: entry,
        time: time as u64,
        reserved: 0,
        cu: place.cu,
        simd: place.simd,
        wave_id: place.slot,
        bits: u32::from(start)
            | u32::from(launch.me) << 1
            | u32::from(launch.pipe) << 4
            | workgroup << 8
            | u32::from(launch.cluster) << 16,
    }
}

fn perf_event(sample: &decode::CounterSample) -> types::PerfEvent {
    let decode::CounterSample { time, values, cu, bank, .. } = *sample;
    types::PerfEvent { time, events: values, cu, bank, padding: [0; 6] }
}

fn shader_data(record: &decode::ShaderData) -> types::ShaderData {
    types::ShaderData {
        time: record.time,
        value: record.value.into(),
        cu: record.place.cu,
        simd: record.place.simd,
        wave_id: record.place.slot,
        flags: u8::from(record.immediate) | u8::from(record.privileged) << 1,
        reserved: 0,
    }
}

fn real_time(sample: &decode::RealTime) -> types::RealTime {
    types::RealTime { shader_clock: sample.cycle, realtime_clock: sample.tick, reserved: 0 }
}

fn other_simd(record: &decode::OtherSimd) -> types::OtherSimd {
    types::OtherSimd {
        size: size_of::<types::OtherSimd>() as u64,
        time: record.time,
        cycles: record.cycles,
        wgp: record.cu,
        category: record.category as u8,
        padding: 0,
    }
}

fn event(event: decode::Event, byte_offset: u64) -> types::Event {
    types::Event {
        size: size_of::<types::Event>() as u64,
        time: event.time,
        kind: event.kind as u32,
        me_id: event.me,
        pipe_id: event.pipe,
        flags: u16::from(event.per_pipe) | u16::from(event.bottom_of_pipe) << 1,
        payload: event.payload,
        byte_offset,
    }
}

fn dispatch(dispatch: decode::Dispatch, byte_offset: u64) -> types::Dispatch {
    types::Dispatch {
        size: size_of::<types::Dispatch>() as u64,
        time: dispatch.time,
        me_id: dispatch.me,
        pipe_id: dispatch.pipe,
        user_sgprs: dispatch.user_sgprs,
        flags: dispatch.flags,
        vgprs: dispatch.vgprs,
        sgprs: dispatch.sgprs,
        lds_size: dispatch.lds_bytes,
        thread_dim: dispatch.workgroup_size,
        dispatch_pkt_addr: 0,
        byte_offset,
        entry_point: dispatch.entry,
    }
}
