//! Against the real HIP 6.3.3, which reports its calls even though they fail without a GPU.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use wavelens_testkit::shared;

use crate::lab::{Lab, fixture, hip_headers, real_hip, real_roctx, stdout, succeed, tracer};
use crate::trace::Trace;

fn run_scenario(lab: &Lab, roctx: &str) -> Option<()> {
    let scenario = shared("scenarios/late-start-tracing.cpp")?;
    let shim = lab.library("shim.c", "libshim.so", &[]);
    let options = [&hip_headers()?, &shim, &real_hip()?, roctx, &tracer()];
    lab.program(scenario.to_str().unwrap(), &options);
    let trace = lab.trace(&[]);
    assert_eq!(
        trace.outline(),
        [
            "post-init-phase",
            "hipMalloc in post-init-phase",
            "hipMemset in post-init-phase",
            "hipDeviceSynchronize in post-init-phase",
            "hipFree in post-init-phase",
            "nested-operation in post-init-phase",
            "hipGetLastError in nested-operation",
        ]
    );
    assert_eq!(trace.items[1].argument("size"), Some("1024"));
    assert!(trace.items.iter().all(|item| item.thread_id == u64::from(trace.process.pid)));
    assert!(trace.items[1..].iter().all(|item| item.end_ns <= trace.items[0].end_ns));
    assert_eq!(lab.files(".wlbuf"), [""; 0]);
    Some(())
}

#[test]
fn scenario_with_libroctx64() {
    let (Some(lab), Some(roctx)) = (Lab::new(), real_roctx()) else { return };
    run_scenario(&lab, &roctx);
}

#[test]
fn scenario_with_the_sdk_roctx_in_rocprofv3_layout() {
    let Some(lab) = Lab::new() else { return };
    let Some(()) = run_scenario(&lab, &lab.roctx_double()) else { return };
    let json: Value = serde_json::from_slice(&fs::read(lab.path("trace.json")).unwrap()).unwrap();
    let tool = &json["rocprofiler-sdk-tool"][0];
    let name = |record: &Value| {
        let [kind, operation] = ["kind", "operation"].map(|key| record[key].as_u64().unwrap());
        let names = &tool["strings"]["buffer_records"][kind as usize];
        json!([kind, names["kind"], names["operations"][operation as usize]])
    };
    let malloc = &tool["buffer_records"]["hip_api"][0];
    assert_eq!(name(malloc), json!([21, "HIP_RUNTIME_API_EXT", "hipMalloc"]));
    assert_eq!(malloc["correlation_id"], json!({"internal": 2, "external": 0, "ancestor": 1}));
    assert_eq!(
        malloc["args"][1],
        json!({"type": "unsigned long", "name": "size", "value": "1024"})
    );
    assert_eq!(malloc.get("retval"), None);
    let nested = &tool["buffer_records"]["marker_api"][0];
    assert_eq!(name(nested), json!([32, "MARKER_CORE_RANGE_API", "roctxProcessRangeA"]));
    assert_eq!(nested["operation"], 2);
    assert_eq!(tool["strings"]["marker_api"][0], json!({"key": 6, "value": "nested-operation"}));
    assert_eq!(tool["metadata"]["node"]["system_name"], "Linux");
    assert_eq!(tool["buffer_records"]["kernel_dispatch"], json!([]));
}

#[test]
fn arguments_of_memory_and_launch_calls() {
    let (Some(lab), Some(hip), Some(headers)) = (Lab::new(), real_hip(), hip_headers()) else {
        return;
    };
    lab.program("arguments.cpp", &[&headers, &hip, &tracer()]);
    let legend = stdout(&succeed(&mut lab.command(&[""; 0])));
    let variables: HashMap<_, _> = legend
        .lines()
        .filter_map(|line| line.split_once(' '))
        .map(|(name, at)| (at, name))
        .collect();
    let expected = fs::read_to_string(fixture("arguments.expected")).unwrap();
    let trace = Trace::read(&lab.path("trace.json"));
    assert_eq!(trace.items.len(), expected.lines().count());
    for (item, expected) in trace.items.iter().zip(expected.lines()) {
        let arguments = item.arguments.iter().map(|argument| {
            let value = argument.value.as_str();
            format!(" {}={}", argument.name, variables.get(value).unwrap_or(&value))
        });
        assert_eq!(item.label.clone() + &arguments.collect::<String>(), expected);
    }
}

#[test]
fn loads_before_or_after_the_libraries_and_survives_dlclose() {
    let (Some(lab), Some(hip), Some(old)) = (Lab::new(), real_hip(), real_roctx()) else { return };
    let new = lab.roctx_double();
    // HIP needs its own libstdc++, not the system's.
    let search = format!("-Wl,-rpath,{}", Path::new(&hip).parent().unwrap().display());
    lab.program("loading.c", &[&format!("-DTRACER={:?}", tracer()), &search]);
    let orders: [&[&str]; 3] = [
        &["start", &hip, &old, &new],
        &[&hip, &old, &new, "start", &hip, &old, &new],
        &[&hip, "start", "unload", &hip, &old, &new],
    ];
    for order in orders {
        let ranges = ["libroctx64.so.4...", "librocprofiler-sdk-roctx.so.1 in libroctx64.so.4..."];
        assert_eq!(lab.trace(order).outline(), ["hipGetLastError", ranges[0], ranges[1]]);
    }
}

#[test]
fn times_are_those_of_the_boot_clock() {
    let Some(lab) = Lab::with_cases() else { return };
    let printed = stdout(&succeed(&mut lab.command(&["clock"])));
    let readings: Vec<u64> = printed.lines().map(|line| line.parse().unwrap()).collect();
    let trace = Trace::read(&lab.path("trace.json"));
    assert_eq!(trace.items.len(), 200);
    const TOLERANCE_NS: u64 = 2000;
    for (item, around) in trace.items.iter().zip(readings.windows(2)) {
        assert!(around[0] < item.start_ns + TOLERANCE_NS && item.end_ns < around[1] + TOLERANCE_NS);
    }
}
