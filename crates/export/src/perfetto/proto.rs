//! The few messages and fields of Perfetto's trace format that are written.

use prost::Message;

pub(super) const STATE_CLEARED: u32 = 1;
pub(super) const NEEDS_STATE: u32 = 2;
pub(super) const ORDER_BY_RANK: i32 = 3;

#[derive(Clone, Copy)]
pub(super) enum EventType {
    Begin = 1,
    End = 2,
    Instant = 3,
    Counter = 4,
}

#[derive(Message)]
pub(super) struct Packet {
    #[prost(uint64, optional, tag = "8")]
    pub(super) timestamp: Option<u64>,
    #[prost(uint32, tag = "10")]
    pub(super) sequence_id: u32,
    #[prost(message, optional, tag = "11")]
    pub(super) event: Option<Event>,
    #[prost(message, optional, boxed, tag = "12")]
    pub(super) interned: Option<Box<Interned>>,
    #[prost(uint32, tag = "13")]
    pub(super) sequence_flags: u32,
    #[prost(message, optional, boxed, tag = "60")]
    pub(super) track: Option<Box<Track>>,
}

#[derive(Message)]
pub(super) struct Event {
    #[prost(uint64, optional, tag = "3")]
    pub(super) category_id: Option<u64>,
    #[prost(message, repeated, tag = "4")]
    pub(super) arguments: Vec<Argument>,
    #[prost(int32, tag = "9")]
    pub(super) event_type: i32,
    #[prost(uint64, optional, tag = "10")]
    pub(super) name_id: Option<u64>,
    #[prost(uint64, tag = "11")]
    pub(super) track: u64,
    #[prost(int64, optional, tag = "30")]
    pub(super) counter_value: Option<i64>,
}

#[derive(Message)]
pub(super) struct Argument {
    #[prost(uint64, tag = "1")]
    pub(super) name_id: u64,
    #[prost(uint64, optional, tag = "3")]
    pub(super) number: Option<u64>,
    #[prost(string, optional, tag = "6")]
    pub(super) text: Option<String>,
    #[prost(uint64, optional, tag = "7")]
    pub(super) address: Option<u64>,
    #[prost(uint64, optional, tag = "17")]
    pub(super) text_id: Option<u64>,
}

#[derive(Message)]
pub(super) struct Interned {
    #[prost(message, repeated, tag = "1")]
    pub(super) categories: Vec<InternedText>,
    #[prost(message, repeated, tag = "2")]
    pub(super) names: Vec<InternedText>,
    #[prost(message, repeated, tag = "3")]
    pub(super) argument_names: Vec<InternedText>,
    #[prost(message, repeated, tag = "29")]
    pub(super) argument_texts: Vec<InternedText>,
}

#[derive(Message)]
pub(super) struct InternedText {
    #[prost(uint64, tag = "1")]
    pub(super) id: u64,
    #[prost(string, tag = "2")]
    pub(super) text: String,
}

#[derive(Message)]
pub(super) struct Track {
    #[prost(uint64, tag = "1")]
    pub(super) id: u64,
    #[prost(string, optional, tag = "2")]
    pub(super) name: Option<String>,
    #[prost(message, optional, tag = "3")]
    pub(super) process: Option<Process>,
    #[prost(message, optional, tag = "4")]
    pub(super) thread: Option<Thread>,
    #[prost(uint64, optional, tag = "5")]
    pub(super) parent: Option<u64>,
    #[prost(message, optional, tag = "8")]
    pub(super) counter: Option<()>,
    #[prost(int32, optional, tag = "11")]
    pub(super) child_ordering: Option<i32>,
    #[prost(int32, optional, tag = "12")]
    pub(super) rank: Option<i32>,
}

#[derive(Message)]
pub(super) struct Process {
    #[prost(int32, required, tag = "1")]
    pub(super) pid: i32,
    #[prost(string, repeated, tag = "2")]
    pub(super) command: Vec<String>,
    #[prost(string, optional, tag = "6")]
    pub(super) name: Option<String>,
}

#[derive(Message)]
pub(super) struct Thread {
    #[prost(int32, required, tag = "1")]
    pub(super) pid: i32,
    #[prost(int64, required, tag = "2")]
    pub(super) tid: i64,
    #[prost(string, optional, tag = "5")]
    pub(super) name: Option<String>,
}
