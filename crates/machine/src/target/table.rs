//! The records. Each is written as its differences from an older one.

use wavelens_decode::Family;

use super::{
    Chip, CounterNames, Fact, Isa, Pool, Target, ValuCycles, guessed, measured, read, timing,
};

const KIB: u32 = 1024;

const fn pool(size: u32, granule: u32) -> Pool {
    Pool { size, granule }
}

/// From a product's headline figures.
const fn chip(product: &'static str, [units, engines, mhz, gb_per_s]: [u32; 4]) -> Chip {
    Chip {
        product,
        compute_units: guessed(units),
        engines: guessed(engines),
        peak_clock_hz: guessed(mhz as f64 * 1e6),
        peak_memory_bytes_per_second: guessed(gb_per_s as f64 * 1e9),
    }
}

const GFX9: Target = Target {
    name: "gfx9-generic",
    family: Family::Gfx9,
    isa: Isa::Gcn5,
    chip: None,
    wave_size: read(64),
    wave_slots: read(10),
    vgprs: read(pool(256, 4)),
    sgprs: read(Some(pool(800, 16))),
    lds: read(pool(64 * KIB, 512)),
    workgroup_lds_bytes: read(64 * KIB),
    launch_lds_block_bytes: read(512),
    has_wgps: read(false),
    splits_vgprs: read(false),
    instruction_cache_bytes: guessed(32 * KIB),
    turn_cycles: read(4),
    timing: &timing::GFX9,
    is_calibrated: false,
    two_turn_opcodes: read("swap"),
    valu_cycles: ValuCycles {
        simple: read(4),
        transcendental: read(16),
        wide_multiply: read(16),
        double: guessed(64),
        double_transcendental: guessed(64),
    },
    double_matrix_cycles: read(32),
    shares_valu_turns: guessed(false),
    flat_is_unordered: read(true),
    scalar_loads_share_lds_counter: read(true),
    spills_through_buffers: read(true),
    loads_into_lds: read(true),
    preloads_arguments: read(false),
    traces_all_simds: read(true),
    traces_execution: read(false),
    barrier_wait_follows: read(false),
    launch_states_registers: read(true),
    traces_counters: read(true),
    counter_names: read(CounterNames {
        cache: ["TCC_HIT", "TCC_MISS"],
        lds: ["SQ_LDS_BANK_CONFLICT", "SQ_LDS_IDX_ACTIVE"],
        instruction_cache: ["SQC_ICACHE_MISSES", "SQC_ICACHE_HITS"],
    }),
};

const GFX906: Target = Target {
    valu_cycles: ValuCycles { double: guessed(8), ..GFX9.valu_cycles },
    ..GFX9.sold_as("gfx906", chip("MI60", [64, 4, 1800, 1024]))
};

const GFX908: Target = Target {
    isa: Isa::Cdna1,
    splits_vgprs: read(true),
    ..GFX906.sold_as("gfx908", chip("MI100", [120, 8, 1502, 1229]))
};

const GFX90A: Target = Target {
    isa: Isa::Cdna2,
    preloads_arguments: read(true),
    wave_slots: read(8),
    vgprs: read(pool(512, 8)),
    valu_cycles: ValuCycles {
        double: read(4),
        double_transcendental: read(16),
        ..GFX9.valu_cycles
    },
    ..GFX9.sold_as("gfx90a", chip("MI250X, one die", [110, 8, 1700, 1638]))
};

pub(super) const GFX942: Target = Target {
    isa: Isa::Cdna3,
    instruction_cache_bytes: guessed(64 * KIB),
    turn_cycles: measured(4),
    timing: &timing::GFX942,
    is_calibrated: true,
    valu_cycles: ValuCycles {
        simple: measured(4),
        transcendental: measured(16),
        wide_multiply: measured(4),
        ..GFX90A.valu_cycles
    },
    spills_through_buffers: read(false),
    ..GFX90A.sold_as("gfx942", chip("MI300X", [304, 32, 2100, 5300]))
};

const GFX950: Target = Target {
    isa: Isa::Cdna4,
    lds: read(pool(160 * KIB, 1280)),
    workgroup_lds_bytes: read(160 * KIB),
    launch_lds_block_bytes: read(1280),
    valu_cycles: ValuCycles { transcendental: measured(8), ..GFX942.valu_cycles },
    double_matrix_cycles: read(64),
    shares_valu_turns: measured(true),
    timing: &timing::GFX950,
    is_calibrated: true,
    two_turn_opcodes: measured("swap permlane16_swap permlane32_swap"),
    ..GFX942.sold_as(
        "gfx950",
        Chip {
            compute_units: measured(256),
            engines: measured(32),
            ..chip("MI355X", [256, 32, 2400, 8000])
        },
    )
};

const GFX10_1: Target = Target {
    name: "gfx10-1-generic",
    family: Family::Gfx10,
    isa: Isa::Rdna1,
    wave_size: read(32),
    wave_slots: read(20),
    vgprs: read(pool(1024, 8)),
    sgprs: read(None),
    lds: read(pool(128 * KIB, 512)),
    has_wgps: read(true),
    turn_cycles: read(1),
    timing: &timing::GFX11,
    valu_cycles: ValuCycles {
        simple: read(1),
        transcendental: guessed(4),
        wide_multiply: guessed(4),
        double: guessed(16),
        double_transcendental: guessed(32),
    },
    flat_is_unordered: read(false),
    traces_all_simds: read(false),
    traces_execution: read(true),
    barrier_wait_follows: read(true),
    launch_states_registers: read(false),
    traces_counters: read(false),
    counter_names: guessed(CounterNames {
        cache: ["GL2C_HIT", "GL2C_MISS"],
        lds: ["SQC_LDS_BANK_CONFLICT", "SQC_LDS_IDX_ACTIVE"],
        ..GFX9.counter_names.value
    }),
    ..GFX9
};

const GFX10_3: Target = Target {
    name: "gfx10-3-generic",
    isa: Isa::Rdna2,
    wave_slots: read(16),
    vgprs: read(pool(1024, 16)),
    lds: read(pool(128 * KIB, 1024)),
    ..GFX10_1
};

pub(super) const GFX1030: Target =
    GFX10_3.sold_as("gfx1030", chip("RX 6900 XT", [80, 4, 2250, 512]));

const GFX11: Target = Target {
    name: "gfx11-generic",
    family: Family::Gfx11,
    isa: Isa::Rdna3,
    valu_cycles: ValuCycles { double: guessed(32), ..GFX10_3.valu_cycles },
    spills_through_buffers: read(false),
    loads_into_lds: read(false),
    ..GFX10_3
};

const LARGE_VGPR_FILE: Fact<Pool> = read(pool(1536, 24));

pub(super) const GFX1100: Target = Target {
    vgprs: LARGE_VGPR_FILE,
    barrier_wait_follows: measured(true),
    is_calibrated: true,
    ..GFX11.sold_as("gfx1100", chip("RX 7900 XTX", [96, 6, 2500, 960]))
};

const GFX1170: Target = Target { vgprs: guessed(pool(1024, 16)), ..GFX11.called("gfx1170") };

const GFX12: Target = Target {
    name: "gfx12-generic",
    family: Family::Gfx12,
    isa: Isa::Rdna4,
    vgprs: LARGE_VGPR_FILE,
    scalar_loads_share_lds_counter: read(false),
    timing: &timing::GFX12,
    barrier_wait_follows: read(false),
    ..GFX11
};

pub(super) const GFX1201: Target = Target {
    is_calibrated: true,
    ..GFX12.sold_as("gfx1201", chip("RX 9070 XT", [64, 4, 2970, 640]))
};

pub(super) const GFX1250: Target = Target {
    name: "gfx1250",
    family: Family::Mi400,
    isa: Isa::Mi400,
    preloads_arguments: read(true),
    vgprs: read(pool(1024, 16)),
    lds: read(pool(320 * KIB, 2048)),
    workgroup_lds_bytes: read(320 * KIB),
    launch_lds_block_bytes: read(2048),
    has_wgps: read(false),
    instruction_cache_bytes: guessed(64 * KIB),
    valu_cycles: ValuCycles { transcendental: guessed(2), ..GFX12.valu_cycles },
    loads_into_lds: read(true),
    ..GFX12
};

pub(super) static ALL: &[Target] = &[
    GFX9.sold_as("gfx900", chip("MI25", [64, 4, 1500, 484])),
    GFX9.called("gfx902"),
    GFX9.called("gfx904"),
    GFX906,
    GFX908,
    GFX9.called("gfx909"),
    GFX90A,
    GFX9.called("gfx90c"),
    GFX942.called("gfx940"),
    GFX942.called("gfx941"),
    GFX942,
    GFX950,
    GFX10_1.sold_as("gfx1010", chip("RX 5700 XT", [40, 2, 1905, 448])),
    GFX10_1.called("gfx1011"),
    GFX10_1.called("gfx1012"),
    GFX10_1.called("gfx1013"),
    GFX1030,
    GFX10_3.sold_as("gfx1031", chip("RX 6700 XT", [40, 2, 2581, 384])),
    GFX10_3.sold_as("gfx1032", chip("RX 6600 XT", [32, 2, 2589, 256])),
    GFX10_3.called("gfx1033"),
    GFX10_3.called("gfx1034"),
    GFX10_3.called("gfx1035"),
    GFX10_3.called("gfx1036"),
    GFX1100,
    Target {
        vgprs: LARGE_VGPR_FILE,
        ..GFX11.sold_as("gfx1101", chip("RX 7800 XT", [60, 3, 2430, 624]))
    },
    GFX11.sold_as("gfx1102", chip("RX 7600", [32, 2, 2655, 288])),
    GFX11.sold_as("gfx1103", chip("Radeon 780M", [12, 1, 2700, 120])),
    GFX11.sold_as("gfx1150", chip("Radeon 890M", [16, 1, 2900, 128])),
    Target {
        vgprs: LARGE_VGPR_FILE,
        ..GFX11.sold_as("gfx1151", chip("Radeon 8060S", [40, 2, 2900, 256]))
    },
    GFX11.called("gfx1152"),
    GFX11.called("gfx1153"),
    GFX1170,
    GFX1170.called("gfx1171"),
    GFX1170.called("gfx1172"),
    Target {
        is_calibrated: true,
        ..GFX12.sold_as("gfx1200", chip("RX 9060 XT", [32, 2, 3130, 320]))
    },
    GFX1201,
    GFX1250,
    GFX1250.called("gfx1251"),
    GFX9,
    GFX942.called("gfx9-4-generic"),
    GFX10_1,
    GFX10_3,
    GFX11,
    GFX12,
    GFX1250.called("gfx12-5-generic"),
];

impl Target {
    const fn called(self, name: &'static str) -> Target {
        Target { name, chip: None, is_calibrated: false, ..self }
    }

    const fn sold_as(self, name: &'static str, chip: Chip) -> Target {
        Target { name, chip: Some(chip), is_calibrated: false, ..self }
    }
}
