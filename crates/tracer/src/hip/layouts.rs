//! Where the arguments of memory and launch calls are in a call's block, from HIP 5.3 to 7.

use wavelens_tracefile::operation::Notation;

#[derive(Clone, Copy)]
pub(super) enum Type {
    Pointer,
    /// A pointer or handle of the named type.
    Handle(&'static str),
    /// Where the call stores a pointer.
    PointerOut,
    /// Where the call stores a size.
    SizeOut,
    Size,
    Int,
    U8,
    U16,
    U32,
    Dim3,
    CopyKind,
    /// The host's stub of a kernel.
    Stub,
    /// A kernel of a module.
    Function,
}

use Type::*;

impl Type {
    /// Its size in bytes, its name in C and how it is shown.
    pub(super) fn shape(self) -> (u8, &'static str, Notation) {
        match self {
            Pointer => (8, "void*", Notation::Address),
            Handle(name) => (8, name, Notation::Address),
            PointerOut => (8, "void**", Notation::Address),
            SizeOut => (8, "unsigned long*", Notation::Address),
            Size => (8, "unsigned long", Notation::Unsigned),
            Int => (4, "int", Notation::Signed),
            U8 => (1, "unsigned char", Notation::Unsigned),
            U16 => (2, "unsigned short", Notation::Unsigned),
            U32 => (4, "unsigned int", Notation::Unsigned),
            Dim3 => (12, "dim3", Notation::Dim3),
            CopyKind => (4, "hipMemcpyKind", Notation::CopyKind),
            Stub => (8, "const void*", Notation::Kernel),
            Function => (8, "hipFunction_t", Notation::Kernel),
        }
    }

    /// The type of what the call stores through it.
    pub(super) fn pointee(self) -> Option<Self> {
        match self {
            PointerOut => Some(Pointer),
            SizeOut => Some(Size),
            _ => None,
        }
    }
}

/// A name, a type and an offset in the block.
pub(super) type Field = (&'static str, Type, u8);

const EVENT: Type = Handle("hipEvent_t");
const ALLOCATE: &[Field] = &[("ptr", PointerOut, 16), ("size", Size, 32)];
const COPY: &[Field] = &[("dst", Pointer, 16), ("src", Pointer, 24), ("sizeBytes", Size, 32)];
const COPY_KIND: Field = ("kind", CopyKind, 40);
const COPY_PEER: &[Field] = &[
    ("dst", Pointer, 16),
    ("dstDeviceId", Int, 24),
    ("src", Pointer, 32),
    ("srcDeviceId", Int, 40),
    ("sizeBytes", Size, 48),
];
const COPY_2D: &[Field] = &[
    ("dst", Pointer, 16),
    ("dpitch", Size, 24),
    ("src", Pointer, 32),
    ("spitch", Size, 40),
    ("width", Size, 48),
    ("height", Size, 56),
    ("kind", CopyKind, 64),
];
const COPY_SYMBOL: &[Field] = &[("offset", Size, 40), ("kind", CopyKind, 48)];
const SET: &[Field] = &[("dst", Pointer, 16), ("value", Int, 24), ("sizeBytes", Size, 32)];
const LAUNCH: &[Field] = &[
    ("function_address", Stub, 16),
    ("numBlocks", Dim3, 24),
    ("dimBlocks", Dim3, 36),
    ("args", Handle("void**"), 48),
];
const PARAMETERS: &[Field] =
    &[("kernelParams", Handle("void**"), 64), ("extra", Handle("void**"), 80)];

const fn stream(offset: u8) -> Field {
    ("stream", Handle("hipStream_t"), offset)
}

/// The fields of the named function, and none if it is neither a memory nor a launch call.
pub(super) fn fields_of(name: &str) -> Vec<Field> {
    allocation(name).or_else(|| transfer(name)).or_else(|| launch(name)).unwrap_or_default()
}

fn joined(first: &[Field], second: &[Field]) -> Vec<Field> {
    [first, second].concat()
}

fn allocation(name: &str) -> Option<Vec<Field>> {
    let pointer = ("ptr", Pointer, 16);
    Some(match name {
        "hipMalloc" | "hipMallocHost" | "hipMemAllocHost" => ALLOCATE.into(),
        "hipHostMalloc" | "hipHostAlloc" | "hipMallocManaged" | "hipExtMallocWithFlags" => {
            joined(ALLOCATE, &[("flags", U32, 40)])
        }
        "hipMallocPitch" => {
            vec![ALLOCATE[0], ("pitch", SizeOut, 32), ("width", Size, 48), ("height", Size, 56)]
        }
        "hipMallocAsync" => joined(ALLOCATE, &[stream(40)]),
        "hipMallocFromPoolAsync" => {
            joined(ALLOCATE, &[("mem_pool", Handle("hipMemPool_t"), 40), stream(48)])
        }
        "hipFree" | "hipHostFree" | "hipFreeHost" | "hipHostUnregister" => vec![pointer],
        "hipFreeAsync" => vec![pointer, stream(24)],
        "hipHostRegister" => vec![pointer, ("sizeBytes", Size, 24), ("flags", U32, 32)],
        "hipMemPrefetchAsync" => {
            vec![pointer, ("count", Size, 24), ("device", Int, 32), stream(40)]
        }
        _ => return None,
    })
}

fn transfer(name: &str) -> Option<Vec<Field>> {
    let fill = |value| vec![("dst", Pointer, 16), ("value", value, 24), ("count", Size, 32)];
    let base_name = name.strip_suffix("Async");
    // The asynchronous form of each adds a stream.
    let (mut fields, stream_offset) = match base_name.unwrap_or(name) {
        "hipMemcpy" => (joined(COPY, &[COPY_KIND]), 48),
        "hipMemcpyWithStream" => return Some(joined(COPY, &[COPY_KIND, stream(48)])),
        "hipMemcpyHtoD" | "hipMemcpyDtoH" | "hipMemcpyDtoD" => (COPY.into(), 40),
        "hipMemcpyPeer" => (COPY_PEER.into(), 56),
        "hipMemcpy2D" => (COPY_2D.into(), 72),
        "hipMemcpyToSymbol" | "hipMemcpyFromSymbol" => (joined(COPY, COPY_SYMBOL), 56),
        "hipMemset" => (SET.into(), 40),
        "hipMemsetD8" => (fill(U8), 40),
        "hipMemsetD16" => (fill(U16), 40),
        "hipMemsetD32" => (fill(Int), 40),
        _ => return None,
    };
    fields.extend(base_name.map(|_| stream(stream_offset)));
    Some(fields)
}

fn launch(name: &str) -> Option<Vec<Field>> {
    let shared = |kind, offset| ("sharedMemBytes", kind, offset);
    let events =
        |at| [("startEvent", EVENT, at), ("stopEvent", EVENT, at + 8), ("flags", U32, at + 16)];
    let module = |grid, block, shared_type| {
        let sizes = [(grid, Dim3, 24), (block, Dim3, 36), shared(shared_type, 48), stream(56)];
        [&[("f", Function, 16)], &sizes[..], PARAMETERS].concat()
    };
    Some(match name {
        "hipLaunchKernel" => joined(LAUNCH, &[shared(Size, 64), stream(72)]),
        "hipExtLaunchKernel" => [LAUNCH, &[shared(Size, 64), stream(72)], &events(80)].concat(),
        "hipLaunchCooperativeKernel" => joined(LAUNCH, &[shared(U32, 64), stream(72)]),
        "hipModuleLaunchKernel" => module("gridDim", "blockDim", U32),
        // Its grid is in work-items, not blocks.
        "hipExtModuleLaunchKernel" => {
            joined(&module("globalWorkSize", "localWorkSize", Size), &events(96))
        }
        "hipGraphLaunch" => vec![("graphExec", Handle("hipGraphExec_t"), 16), stream(24)],
        "hipEventRecord" => vec![("event", EVENT, 16), stream(24)],
        "hipStreamSynchronize" => vec![stream(16)],
        "hipSetDevice" => vec![("deviceId", Int, 16)],
        _ => return None,
    })
}
