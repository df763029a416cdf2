const _: () = {
    fn shape(it: &wavelens_decode::tokens::Field) {
        match it {
            wavelens_decode::tokens::Field::Delta {} => {}
            wavelens_decode::tokens::Field::Version {} => {}
            wavelens_decode::tokens::Field::Sa {} => {}
            wavelens_decode::tokens::Field::Cu {} => {}
            wavelens_decode::tokens::Field::Simd {} => {}
            wavelens_decode::tokens::Field::Slot {} => {}
            wavelens_decode::tokens::Field::Me {} => {}
            wavelens_decode::tokens::Field::Pipe {} => {}
            wavelens_decode::tokens::Field::Opcode {} => {}
            wavelens_decode::tokens::Field::Wave64 {} => {}
            wavelens_decode::tokens::Field::Index {} => {}
            wavelens_decode::tokens::Field::Mask {} => {}
            wavelens_decode::tokens::Field::Codes {} => {}
            wavelens_decode::tokens::Field::Pc {} => {}
            wavelens_decode::tokens::Field::Count {} => {}
            wavelens_decode::tokens::Field::Extended {} => {}
            wavelens_decode::tokens::Field::Workgroup {} => {}
            wavelens_decode::tokens::Field::Type {} => {}
            wavelens_decode::tokens::Field::Id {} => {}
            wavelens_decode::tokens::Field::Compute {} => {}
            wavelens_decode::tokens::Field::Write {} => {}
            wavelens_decode::tokens::Field::Address {} => {}
            wavelens_decode::tokens::Field::Data {} => {}
            wavelens_decode::tokens::Field::Value {} => {}
            wavelens_decode::tokens::Field::NotData {} => {}
            wavelens_decode::tokens::Field::Source {} => {}
            wavelens_decode::tokens::Field::Real {} => {}
            wavelens_decode::tokens::Field::Lost {} => {}
            wavelens_decode::tokens::Field::BottomOfPipe {} => {}
            wavelens_decode::tokens::Field::Unit {} => {}
            wavelens_decode::tokens::Field::Bank {} => {}
            wavelens_decode::tokens::Field::Counter0 {} => {}
            wavelens_decode::tokens::Field::Counter1 {} => {}
            wavelens_decode::tokens::Field::Counter2 {} => {}
            wavelens_decode::tokens::Field::Counter3 {} => {}
            wavelens_decode::tokens::Field::SpmSample {} => {}
            wavelens_decode::tokens::Field::Rinse {} => {}
            wavelens_decode::tokens::Field::SaveContext {} => {}
            wavelens_decode::tokens::Field::StallBegin {} => {}
            wavelens_decode::tokens::Field::StallEnd {} => {}
            wavelens_decode::tokens::Field::ThrottleBegin {} => {}
            wavelens_decode::tokens::Field::ThrottleEnd {} => {}
            wavelens_decode::tokens::Field::ClusterFirst {} => {}
            wavelens_decode::tokens::Field::ClusterLast {} => {}
            wavelens_decode::tokens::Field::ClusterId {} => {}
            wavelens_decode::tokens::Field::DpRate {} => {}
            wavelens_decode::tokens::Field::DpDerate {} => {}
            wavelens_decode::tokens::Field::DoubleBuffer {} => {}
            wavelens_decode::tokens::Field::ExcludeBarrierWait {} => {}
            wavelens_decode::tokens::Field::FastTranscendental {} => {}
            wavelens_decode::tokens::Field::Nsa {} => {}
            wavelens_decode::tokens::Field::Nwgp {} => {}
            wavelens_decode::tokens::Field::Wsm {} => {}
            wavelens_decode::tokens::Field::Ucf {} => {}
            _ => {}
        }
    }
    const fn call_name(a0: wavelens_decode::tokens::Field) -> &'static str {
        wavelens_decode::tokens::Field::name(a0)
    }
    fn traits()
    where
        wavelens_decode::tokens::Field:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::hash::Hash,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::tokens::Kind) {
        match it {
            wavelens_decode::tokens::Kind::Header {} => {}
            wavelens_decode::tokens::Kind::Nop {} => {}
            wavelens_decode::tokens::Kind::Time {} => {}
            wavelens_decode::tokens::Kind::MediumTime {} => {}
            wavelens_decode::tokens::Kind::Timestamp {} => {}
            wavelens_decode::tokens::Kind::Misc {} => {}
            wavelens_decode::tokens::Kind::Inst {} => {}
            wavelens_decode::tokens::Kind::Issue {} => {}
            wavelens_decode::tokens::Kind::Valu {} => {}
            wavelens_decode::tokens::Kind::ImmedOne {} => {}
            wavelens_decode::tokens::Kind::ImmedMask {} => {}
            wavelens_decode::tokens::Kind::WaveReady {} => {}
            wavelens_decode::tokens::Kind::NewPc {} => {}
            wavelens_decode::tokens::Kind::WaveStart {} => {}
            wavelens_decode::tokens::Kind::WaveStartExt {} => {}
            wavelens_decode::tokens::Kind::Extension {} => {}
            wavelens_decode::tokens::Kind::WaveAlloc {} => {}
            wavelens_decode::tokens::Kind::WaveEnd {} => {}
            wavelens_decode::tokens::Kind::ShaderData {} => {}
            wavelens_decode::tokens::Kind::ShaderDataShort {} => {}
            wavelens_decode::tokens::Kind::Popcount1 {} => {}
            wavelens_decode::tokens::Kind::Popcount3 {} => {}
            wavelens_decode::tokens::Kind::LdsConfig {} => {}
            wavelens_decode::tokens::Kind::UtilCounter {} => {}
            wavelens_decode::tokens::Kind::Perf {} => {}
            wavelens_decode::tokens::Kind::Event {} => {}
            wavelens_decode::tokens::Kind::EventCs {} => {}
            wavelens_decode::tokens::Kind::EventGfx1 {} => {}
            wavelens_decode::tokens::Kind::EventSync {} => {}
            wavelens_decode::tokens::Kind::Reg {} => {}
            wavelens_decode::tokens::Kind::RegCs {} => {}
            wavelens_decode::tokens::Kind::RegCsPriv {} => {}
            wavelens_decode::tokens::Kind::RegInit {} => {}
            wavelens_decode::tokens::Kind::AluExec {} => {}
            wavelens_decode::tokens::Kind::VmemExec {} => {}
            wavelens_decode::tokens::Kind::Unknown {} => {}
            _ => {}
        }
    }
    const fn call_name(a0: wavelens_decode::tokens::Kind) -> &'static str {
        wavelens_decode::tokens::Kind::name(a0)
    }
    fn traits()
    where
        wavelens_decode::tokens::Kind:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::hash::Hash,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::tokens::Token) {
        let wavelens_decode::tokens::Token { .. } = it;
    }
    fn call_kind(a0: &wavelens_decode::tokens::Token) -> wavelens_decode::tokens::Kind {
        wavelens_decode::tokens::Token::kind(a0)
    }
    fn call_bit_offset(a0: &wavelens_decode::tokens::Token) -> u64 {
        wavelens_decode::tokens::Token::bit_offset(a0)
    }
    fn call_bit_length(a0: &wavelens_decode::tokens::Token) -> u32 {
        wavelens_decode::tokens::Token::bit_length(a0)
    }
    fn call_time(a0: &wavelens_decode::tokens::Token) -> i64 {
        wavelens_decode::tokens::Token::time(a0)
    }
    fn call_raw(a0: &wavelens_decode::tokens::Token) -> u128 {
        wavelens_decode::tokens::Token::raw(a0)
    }
    fn call_get(a0: &wavelens_decode::tokens::Token, a1: wavelens_decode::tokens::Field) -> u64 {
        wavelens_decode::tokens::Token::get(a0, a1)
    }
    fn call_fields(
        a0: &wavelens_decode::tokens::Token,
    ) -> impl Iterator<Item = (wavelens_decode::tokens::Field, u64)> + use<> {
        wavelens_decode::tokens::Token::fields(a0)
    }
    fn traits()
    where
        wavelens_decode::tokens::Token: Send + Sync + Clone + Copy + std::fmt::Debug,
    {
    }
};
const _: () = {
    fn call_read(
        a0: &[u8],
    ) -> std::result::Result<wavelens_decode::tokens::Tokens<'_>, wavelens_decode::Error> {
        wavelens_decode::tokens::read(a0)
    }
};
const _: () = {
    fn shape<'a>(it: &wavelens_decode::tokens::Tokens<'a>) {
        let wavelens_decode::tokens::Tokens { .. } = it;
    }
    fn traits()
    where
        wavelens_decode::tokens::Tokens<'static>: Send + Sync + Iterator,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::write::TraceWriter) {
        let wavelens_decode::write::TraceWriter { .. } = it;
    }
    fn call_load_code<'s>(
        a0: &'s mut wavelens_decode::write::TraceWriter,
        a1: wavelens_decode::CodeRange,
        a2: bool,
    ) -> &'s mut wavelens_decode::write::TraceWriter {
        wavelens_decode::write::TraceWriter::load_code(a0, a1, a2)
    }
    fn call_unload_code<'s>(
        a0: &'s mut wavelens_decode::write::TraceWriter,
        a1: u64,
    ) -> &'s mut wavelens_decode::write::TraceWriter {
        wavelens_decode::write::TraceWriter::unload_code(a0, a1)
    }
    fn call_dispatch<'s>(
        a0: &'s mut wavelens_decode::write::TraceWriter,
        a1: u64,
        a2: [u32; 3],
        a3: [u32; 2],
    ) -> &'s mut wavelens_decode::write::TraceWriter {
        wavelens_decode::write::TraceWriter::dispatch(a0, a1, a2, a3)
    }
    fn call_partial_flush<'s>(
        a0: &'s mut wavelens_decode::write::TraceWriter,
    ) -> &'s mut wavelens_decode::write::TraceWriter {
        wavelens_decode::write::TraceWriter::partial_flush(a0)
    }
    fn call_start_wave<'s>(
        a0: &'s mut wavelens_decode::write::TraceWriter,
        a1: wavelens_decode::Place,
    ) -> &'s mut wavelens_decode::write::TraceWriter {
        wavelens_decode::write::TraceWriter::start_wave(a0, a1)
    }
    fn call_end_wave<'s>(
        a0: &'s mut wavelens_decode::write::TraceWriter,
        a1: wavelens_decode::Place,
    ) -> &'s mut wavelens_decode::write::TraceWriter {
        wavelens_decode::write::TraceWriter::end_wave(a0, a1)
    }
    fn call_stall<'s>(
        a0: &'s mut wavelens_decode::write::TraceWriter,
        a1: wavelens_decode::Place,
    ) -> &'s mut wavelens_decode::write::TraceWriter {
        wavelens_decode::write::TraceWriter::stall(a0, a1)
    }
    fn call_issue<'s>(
        a0: &'s mut wavelens_decode::write::TraceWriter,
        a1: wavelens_decode::Place,
        a2: wavelens_decode::Category,
    ) -> &'s mut wavelens_decode::write::TraceWriter {
        wavelens_decode::write::TraceWriter::issue(a0, a1, a2)
    }
    fn call_issue_opcode<'s>(
        a0: &'s mut wavelens_decode::write::TraceWriter,
        a1: wavelens_decode::Place,
        a2: u16,
    ) -> &'s mut wavelens_decode::write::TraceWriter {
        wavelens_decode::write::TraceWriter::issue_opcode(a0, a1, a2)
    }
    fn call_computed_jump<'s>(
        a0: &'s mut wavelens_decode::write::TraceWriter,
        a1: wavelens_decode::Place,
        a2: u64,
    ) -> &'s mut wavelens_decode::write::TraceWriter {
        wavelens_decode::write::TraceWriter::computed_jump(a0, a1, a2)
    }
    fn call_shader_data<'s>(
        a0: &'s mut wavelens_decode::write::TraceWriter,
        a1: wavelens_decode::Place,
        a2: u32,
    ) -> &'s mut wavelens_decode::write::TraceWriter {
        wavelens_decode::write::TraceWriter::shader_data(a0, a1, a2)
    }
    fn call_real_time<'s>(
        a0: &'s mut wavelens_decode::write::TraceWriter,
        a1: u64,
    ) -> &'s mut wavelens_decode::write::TraceWriter {
        wavelens_decode::write::TraceWriter::real_time(a0, a1)
    }
    fn call_lose_packets<'s>(
        a0: &'s mut wavelens_decode::write::TraceWriter,
    ) -> &'s mut wavelens_decode::write::TraceWriter {
        wavelens_decode::write::TraceWriter::lose_packets(a0)
    }
    fn call_new(a0: wavelens_decode::Family) -> wavelens_decode::write::TraceWriter {
        wavelens_decode::write::TraceWriter::new(a0)
    }
    fn call_with_header(
        a0: wavelens_decode::Family,
        a1: &[(wavelens_decode::tokens::Field, u64)],
    ) -> wavelens_decode::write::TraceWriter {
        wavelens_decode::write::TraceWriter::with_header(a0, a1)
    }
    fn call_family(a0: &wavelens_decode::write::TraceWriter) -> wavelens_decode::Family {
        wavelens_decode::write::TraceWriter::family(a0)
    }
    fn call_at<'s>(
        a0: &'s mut wavelens_decode::write::TraceWriter,
        a1: i64,
    ) -> &'s mut wavelens_decode::write::TraceWriter {
        wavelens_decode::write::TraceWriter::at(a0, a1)
    }
    fn call_token<'s>(
        a0: &'s mut wavelens_decode::write::TraceWriter,
        a1: wavelens_decode::tokens::Kind,
        a2: &[(wavelens_decode::tokens::Field, u64)],
    ) -> &'s mut wavelens_decode::write::TraceWriter {
        wavelens_decode::write::TraceWriter::token(a0, a1, a2)
    }
    fn call_take_bytes(a0: &mut wavelens_decode::write::TraceWriter) -> Vec<u8> {
        wavelens_decode::write::TraceWriter::take_bytes(a0)
    }
    fn call_finish(a0: wavelens_decode::write::TraceWriter) -> Vec<u8> {
        wavelens_decode::write::TraceWriter::finish(a0)
    }
    fn traits()
    where
        wavelens_decode::write::TraceWriter: Send + Sync + Clone + std::fmt::Debug,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::Decoder) {
        let wavelens_decode::Decoder { .. } = it;
    }
    fn call_new(a0: wavelens_decode::Options) -> wavelens_decode::Decoder {
        wavelens_decode::Decoder::new(a0)
    }
    fn call_set_options(a0: &mut wavelens_decode::Decoder, a1: wavelens_decode::Options) {
        wavelens_decode::Decoder::set_options(a0, a1)
    }
    fn call_bytes_read(
        a0: &wavelens_decode::Decoder,
    ) -> std::sync::Arc<std::sync::atomic::AtomicU64> {
        wavelens_decode::Decoder::bytes_read(a0)
    }
    fn call_shrink_to(a0: &mut wavelens_decode::Decoder, a1: usize) {
        wavelens_decode::Decoder::shrink_to(a0, a1)
    }
    fn call_decode(
        a0: &mut wavelens_decode::Decoder,
        a1: &[u8],
        a2: &mut dyn wavelens_decode::Code,
        a3: &mut dyn FnMut(wavelens_decode::Record<'_>),
    ) -> std::result::Result<wavelens_decode::Header, wavelens_decode::Error> {
        wavelens_decode::Decoder::decode(a0, a1, a2, a3)
    }
    fn call_decode_next(
        a0: &mut wavelens_decode::Decoder,
        a1: &[u8],
        a2: &mut dyn wavelens_decode::Code,
        a3: &mut dyn FnMut(wavelens_decode::Record<'_>),
    ) -> std::result::Result<wavelens_decode::Header, wavelens_decode::Error> {
        wavelens_decode::Decoder::decode_next(a0, a1, a2, a3)
    }
    fn traits()
    where
        wavelens_decode::Decoder: Send + Sync + Default,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::Options) {
        let wavelens_decode::Options { timing, known_code, whole_lists, .. } = it;
        let _: &wavelens_decode::Timing = timing;
        let _: &Vec<wavelens_decode::CodeRange> = known_code;
        let _: &bool = whole_lists;
    }
    fn traits()
    where
        wavelens_decode::Options: Send + Sync + Clone + std::fmt::Debug + Default,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::Timing) {
        match it {
            wavelens_decode::Timing::V0_1 {} => {}
            wavelens_decode::Timing::V0_2 {} => {}
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_decode::Timing: Send
            + Sync
            + Clone
            + Copy
            + std::fmt::Debug
            + Default
            + PartialEq
            + Eq
            + std::hash::Hash
            + std::fmt::Display
            + std::str::FromStr,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::Error) {
        match it {
            wavelens_decode::Error::TooShort { bytes } => {
                let _: &usize = bytes;
            }
            wavelens_decode::Error::NotATrace { header } => {
                let _: &u64 = header;
            }
            wavelens_decode::Error::UnknownVersion { version } => {
                let _: &u8 = version;
            }
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_decode::Error: Send
            + Sync
            + Clone
            + Copy
            + std::fmt::Debug
            + PartialEq
            + Eq
            + std::fmt::Display
            + std::error::Error,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::Family) {
        match it {
            wavelens_decode::Family::Gfx9 {} => {}
            wavelens_decode::Family::Gfx10 {} => {}
            wavelens_decode::Family::Gfx11 {} => {}
            wavelens_decode::Family::Gfx12 {} => {}
            wavelens_decode::Family::Mi400 {} => {}
            _ => {}
        }
    }
    const _: &[wavelens_decode::Family] = wavelens_decode::Family::ALL;
    const fn call_gfxip(a0: wavelens_decode::Family) -> u32 {
        wavelens_decode::Family::gfxip(a0)
    }
    fn traits()
    where
        wavelens_decode::Family: Send
            + Sync
            + Clone
            + Copy
            + std::fmt::Debug
            + PartialEq
            + Eq
            + PartialOrd
            + Ord
            + std::hash::Hash
            + std::fmt::Display,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::Header) {
        let wavelens_decode::Header { family, traced_cu, traced_simds, .. } = it;
        let _: &wavelens_decode::Family = family;
        let _: &u8 = traced_cu;
        let _: &u8 = traced_simds;
    }
    const _: usize = wavelens_decode::Header::BYTES;
    fn call_read(
        a0: &[u8],
    ) -> std::result::Result<wavelens_decode::Header, wavelens_decode::Error> {
        wavelens_decode::Header::read(a0)
    }
    fn traits()
    where
        wavelens_decode::Header: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::CounterSample) {
        let wavelens_decode::CounterSample { time, values, cu, bank, .. } = it;
        let _: &i64 = time;
        let _: &[u16; 4] = values;
        let _: &u8 = cu;
        let _: &u8 = bank;
    }
    fn traits()
    where
        wavelens_decode::CounterSample:
            Send + Sync + Clone + Copy + std::fmt::Debug + Default + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::Dispatch) {
        let wavelens_decode::Dispatch {
            time,
            entry,
            me,
            pipe,
            workgroup_size,
            vgprs,
            sgprs,
            user_sgprs,
            lds_bytes,
            lds_blocks,
            flags,
            ..
        } = it;
        let _: &i64 = time;
        let _: &wavelens_agent::Pc = entry;
        let _: &u8 = me;
        let _: &u8 = pipe;
        let _: &[u32; 3] = workgroup_size;
        let _: &u32 = vgprs;
        let _: &u32 = sgprs;
        let _: &u16 = user_sgprs;
        let _: &u32 = lds_bytes;
        let _: &u32 = lds_blocks;
        let _: &u32 = flags;
    }
    fn traits()
    where
        wavelens_decode::Dispatch:
            Send + Sync + Clone + Copy + std::fmt::Debug + Default + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::Event) {
        let wavelens_decode::Event {
            time, kind, me, pipe, per_pipe, bottom_of_pipe, payload, ..
        } = it;
        let _: &i64 = time;
        let _: &wavelens_decode::EventKind = kind;
        let _: &u8 = me;
        let _: &u8 = pipe;
        let _: &bool = per_pipe;
        let _: &bool = bottom_of_pipe;
        let _: &u64 = payload;
    }
    const fn call_new(a0: i64, a1: wavelens_decode::EventKind) -> wavelens_decode::Event {
        wavelens_decode::Event::new(a0, a1)
    }
    fn traits()
    where
        wavelens_decode::Event: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::EventKind) {
        match it {
            wavelens_decode::EventKind::PartialFlush {} => {}
            wavelens_decode::EventKind::BottomOfPipe {} => {}
            wavelens_decode::EventKind::SaveContext {} => {}
            wavelens_decode::EventKind::CacheFlush {} => {}
            wavelens_decode::EventKind::PacketLoss {} => {}
            wavelens_decode::EventKind::CodeObjectLoad {} => {}
            wavelens_decode::EventKind::CodeObjectUnload {} => {}
            wavelens_decode::EventKind::TraceStallBegin {} => {}
            wavelens_decode::EventKind::TraceStallEnd {} => {}
            wavelens_decode::EventKind::TraceFlush {} => {}
            wavelens_decode::EventKind::ThrottleBegin {} => {}
            wavelens_decode::EventKind::ThrottleEnd {} => {}
            wavelens_decode::EventKind::Rinse {} => {}
            wavelens_decode::EventKind::SpmSample {} => {}
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_decode::EventKind: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::Occupancy) {
        let wavelens_decode::Occupancy { time, entry, place, launch, start, .. } = it;
        let _: &i64 = time;
        let _: &wavelens_agent::Pc = entry;
        let _: &wavelens_decode::Place = place;
        let _: &wavelens_decode::Launch = launch;
        let _: &bool = start;
    }
    fn traits()
    where
        wavelens_decode::Occupancy:
            Send + Sync + Clone + Copy + std::fmt::Debug + Default + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::OtherSimd) {
        let wavelens_decode::OtherSimd { time, cycles, cu, category, .. } = it;
        let _: &i64 = time;
        let _: &u16 = cycles;
        let _: &u8 = cu;
        let _: &wavelens_decode::Category = category;
    }
    const fn call_new(
        a0: i64,
        a1: u16,
        a2: u8,
        a3: wavelens_decode::Category,
    ) -> wavelens_decode::OtherSimd {
        wavelens_decode::OtherSimd::new(a0, a1, a2, a3)
    }
    fn traits()
    where
        wavelens_decode::OtherSimd: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::RealTime) {
        let wavelens_decode::RealTime { cycle, tick, .. } = it;
        let _: &i64 = cycle;
        let _: &u64 = tick;
    }
    fn traits()
    where
        wavelens_decode::RealTime:
            Send + Sync + Clone + Copy + std::fmt::Debug + Default + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape<'a>(it: &wavelens_decode::Record<'a>) {
        match it {
            wavelens_decode::Record::Wave { 0: f0 } => {
                let _: &&'a wavelens_decode::Wave<'a> = f0;
            }
            wavelens_decode::Record::Occupancy { 0: f0 } => {
                let _: &&'a [wavelens_decode::Occupancy] = f0;
            }
            wavelens_decode::Record::Counters { 0: f0 } => {
                let _: &&'a [wavelens_decode::CounterSample] = f0;
            }
            wavelens_decode::Record::ShaderData { 0: f0 } => {
                let _: &&'a [wavelens_decode::ShaderData] = f0;
            }
            wavelens_decode::Record::RealTime { 0: f0 } => {
                let _: &&'a [wavelens_decode::RealTime] = f0;
            }
            wavelens_decode::Record::RealTimeFrequency { 0: f0 } => {
                let _: &u64 = f0;
            }
            wavelens_decode::Record::OtherSimd { 0: f0 } => {
                let _: &&'a [wavelens_decode::OtherSimd] = f0;
            }
            wavelens_decode::Record::Event { 0: f0 } => {
                let _: &wavelens_decode::Event = f0;
            }
            wavelens_decode::Record::Dispatch { 0: f0 } => {
                let _: &wavelens_decode::Dispatch = f0;
            }
            wavelens_decode::Record::Warning { 0: f0 } => {
                let _: &wavelens_decode::Warning = f0;
            }
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_decode::Record<'static>: Send + Sync + Clone + Copy + std::fmt::Debug,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::ShaderData) {
        let wavelens_decode::ShaderData { time, value, place, immediate, privileged, .. } = it;
        let _: &i64 = time;
        let _: &u32 = value;
        let _: &wavelens_decode::Place = place;
        let _: &bool = immediate;
        let _: &bool = privileged;
    }
    fn traits()
    where
        wavelens_decode::ShaderData:
            Send + Sync + Clone + Copy + std::fmt::Debug + Default + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::Warning) {
        match it {
            wavelens_decode::Warning::DataLost {} => {}
            wavelens_decode::Warning::StitchIncomplete {} => {}
            wavelens_decode::Warning::WaveIncomplete {} => {}
            wavelens_decode::Warning::Damaged { byte_offset, cause } => {
                let _: &usize = byte_offset;
                let _: &&'static str = cause;
            }
            wavelens_decode::Warning::TooLarge { byte_offset } => {
                let _: &usize = byte_offset;
            }
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_decode::Warning: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::CodeRange) {
        let wavelens_decode::CodeRange { id, base, size } = it;
        let _: &u64 = id;
        let _: &u64 = base;
        let _: &u64 = size;
    }
    fn traits()
    where
        wavelens_decode::CodeRange: Send
            + Sync
            + Clone
            + Copy
            + std::fmt::Debug
            + Default
            + PartialEq
            + Eq
            + PartialOrd
            + Ord
            + std::hash::Hash,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::Scanner) {
        let wavelens_decode::Scanner { .. } = it;
    }
    fn call_new(
        a0: &[u8],
    ) -> std::result::Result<wavelens_decode::Scanner, wavelens_decode::Error> {
        wavelens_decode::Scanner::new(a0)
    }
    fn call_header(a0: &wavelens_decode::Scanner) -> wavelens_decode::Header {
        wavelens_decode::Scanner::header(a0)
    }
    fn call_scan(
        a0: &mut wavelens_decode::Scanner,
        a1: &[u8],
        a2: &mut dyn FnMut(usize, wavelens_decode::Record<'static>),
    ) {
        wavelens_decode::Scanner::scan(a0, a1, a2)
    }
    fn call_cut(a0: wavelens_decode::Scanner, a1: &[u8], a2: usize, a3: usize) -> Vec<u8> {
        wavelens_decode::Scanner::cut(a0, a1, a2, a3)
    }
    fn traits()
    where
        wavelens_decode::Scanner: Send + Sync + Clone + std::fmt::Debug,
    {
    }
};
const _: () = {
    fn call_announced_code(a0: &[u8]) -> Vec<wavelens_decode::CodeRange> {
        wavelens_decode::announced_code(a0)
    }
};
const _: () = {
    struct Own;
    impl wavelens_decode::Code for Own {
        fn line(self: &mut Self, a1: wavelens_agent::Pc) -> Option<wavelens_decode::Line<'_>> {
            unimplemented!()
        }
    }
};
const _: () = {
    struct Own;
    impl wavelens_decode::Code for Own {
        fn line(self: &mut Self, a1: wavelens_agent::Pc) -> Option<wavelens_decode::Line<'_>> {
            unimplemented!()
        }
    }
};
const _: () = {
    fn shape<'a>(it: &wavelens_decode::Line<'a>) {
        let wavelens_decode::Line { text, size } = it;
        let _: &&'a str = text;
        let _: &u64 = size;
    }
    fn traits()
    where
        wavelens_decode::Line<'static>:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::NoCode) {
        let wavelens_decode::NoCode {} = it;
    }
    fn traits()
    where
        wavelens_decode::NoCode:
            Send + Sync + Clone + Copy + std::fmt::Debug + Default + wavelens_decode::Code,
    {
    }
};
const _: () = {
    fn call_branch_target(a0: wavelens_agent::Pc, a1: &str) -> Option<wavelens_agent::Pc> {
        wavelens_decode::branch_target(a0, a1)
    }
};
const _: () = {
    fn call_classify(a0: &str, a1: u32) -> wavelens_decode::Category {
        wavelens_decode::classify(a0, a1)
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::Category) {
        match it {
            wavelens_decode::Category::None {} => {}
            wavelens_decode::Category::Smem {} => {}
            wavelens_decode::Category::Salu {} => {}
            wavelens_decode::Category::Vmem {} => {}
            wavelens_decode::Category::Flat {} => {}
            wavelens_decode::Category::Lds {} => {}
            wavelens_decode::Category::Valu {} => {}
            wavelens_decode::Category::Jump {} => {}
            wavelens_decode::Category::Next {} => {}
            wavelens_decode::Category::Immed {} => {}
            wavelens_decode::Category::Context {} => {}
            wavelens_decode::Category::Message {} => {}
            wavelens_decode::Category::Bvh {} => {}
            _ => {}
        }
    }
    const fn call_from_number(a0: u8) -> Option<wavelens_decode::Category> {
        wavelens_decode::Category::from_number(a0)
    }
    const fn call_name(a0: wavelens_decode::Category) -> &'static str {
        wavelens_decode::Category::name(a0)
    }
    fn traits()
    where
        wavelens_decode::Category: Send
            + Sync
            + Clone
            + Copy
            + std::fmt::Debug
            + PartialEq
            + Eq
            + PartialOrd
            + Ord
            + std::hash::Hash,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::Instruction) {
        let wavelens_decode::Instruction { duration, time, pc, .. } = it;
        let _: &i32 = duration;
        let _: &i64 = time;
        let _: &wavelens_agent::Pc = pc;
    }
    const fn call_new(
        a0: wavelens_decode::Category,
        a1: i64,
        a2: u32,
        a3: i32,
        a4: wavelens_agent::Pc,
    ) -> wavelens_decode::Instruction {
        wavelens_decode::Instruction::new(a0, a1, a2, a3, a4)
    }
    fn call_category(a0: &wavelens_decode::Instruction) -> wavelens_decode::Category {
        wavelens_decode::Instruction::category(a0)
    }
    const fn call_stall(a0: &wavelens_decode::Instruction) -> u32 {
        wavelens_decode::Instruction::stall(a0)
    }
    const fn call_end(a0: &wavelens_decode::Instruction) -> i64 {
        wavelens_decode::Instruction::end(a0)
    }
    fn traits()
    where
        wavelens_decode::Instruction: Send + Sync + Clone + Copy + PartialEq + Eq + std::fmt::Debug,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::Launch) {
        let wavelens_decode::Launch { me, pipe, workgroup, cluster, .. } = it;
        let _: &u8 = me;
        let _: &u8 = pipe;
        let _: &Option<u8> = workgroup;
        let _: &u8 = cluster;
    }
    fn traits()
    where
        wavelens_decode::Launch:
            Send + Sync + Clone + Copy + std::fmt::Debug + Default + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::Pc) {
        let wavelens_decode::Pc { address, code_object } = it;
        let _: &u64 = address;
        let _: &u64 = code_object;
    }
    const _: wavelens_agent::Pc = wavelens_decode::Pc::UNKNOWN;
    const fn call_new(a0: u64, a1: u64) -> wavelens_agent::Pc {
        wavelens_decode::Pc::new(a0, a1)
    }
    fn call_is_known(a0: wavelens_agent::Pc) -> bool {
        wavelens_decode::Pc::is_known(a0)
    }
    fn traits()
    where
        wavelens_agent::Pc: Send
            + Sync
            + Clone
            + Copy
            + std::fmt::Debug
            + Default
            + PartialEq
            + Eq
            + std::hash::Hash
            + Ord
            + PartialOrd,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::Place) {
        let wavelens_decode::Place { cu, simd, slot } = it;
        let _: &u8 = cu;
        let _: &u8 = simd;
        let _: &u8 = slot;
    }
    fn traits()
    where
        wavelens_decode::Place: Send
            + Sync
            + Clone
            + Copy
            + std::fmt::Debug
            + Default
            + PartialEq
            + Eq
            + PartialOrd
            + Ord
            + std::hash::Hash,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::State) {
        match it {
            wavelens_decode::State::Empty {} => {}
            wavelens_decode::State::Idle {} => {}
            wavelens_decode::State::Exec {} => {}
            wavelens_decode::State::Wait {} => {}
            wavelens_decode::State::Stall {} => {}
        }
    }
    fn traits()
    where
        wavelens_decode::State: Send
            + Sync
            + Clone
            + Copy
            + std::fmt::Debug
            + PartialEq
            + Eq
            + PartialOrd
            + Ord
            + std::hash::Hash,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_decode::StateSpan) {
        let wavelens_decode::StateSpan { state, duration } = it;
        let _: &wavelens_decode::State = state;
        let _: &i32 = duration;
    }
    fn traits()
    where
        wavelens_decode::StateSpan: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape<'a>(it: &wavelens_decode::Wave<'a>) {
        let wavelens_decode::Wave {
            place,
            launch,
            entry,
            begin,
            end,
            complete,
            contexts,
            instructions,
            timeline,
            ..
        } = it;
        let _: &wavelens_decode::Place = place;
        let _: &wavelens_decode::Launch = launch;
        let _: &wavelens_agent::Pc = entry;
        let _: &i64 = begin;
        let _: &i64 = end;
        let _: &bool = complete;
        let _: &u8 = contexts;
        let _: &&'a [wavelens_decode::Instruction] = instructions;
        let _: &&'a [wavelens_decode::StateSpan] = timeline;
    }
    fn traits()
    where
        wavelens_decode::Wave<'static>: Send + Sync + Clone + Copy + std::fmt::Debug + Default,
    {
    }
};
const _: usize = wavelens_decode::MAX_WAVE_INSTRUCTIONS;
