const _: () = {
    fn shape(it: &wavelens_agent::Error) {
        match it {
            wavelens_agent::Error::Setup { 0: f0 } => {
                let _: &String = f0;
            }
            wavelens_agent::Error::Hip { 0: f0 } => {
                let _: &i32 = f0;
            }
            wavelens_agent::Error::NoDispatch {} => {}
            wavelens_agent::Error::NoGoodTrace { 0: f0 } => {
                let _: &String = f0;
            }
            wavelens_agent::Error::Interrupted {} => {}
            wavelens_agent::Error::UnknownSdk {} => {}
            wavelens_agent::Error::Code { 0: f0 } => {
                let _: &String = f0;
            }
            wavelens_agent::Error::Save { 0: f0 } => {
                let _: &String = f0;
            }
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_agent::Error: Send
            + Sync
            + Clone
            + std::fmt::Debug
            + PartialEq
            + Eq
            + std::fmt::Display
            + std::error::Error,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_agent::Options) {
        let wavelens_agent::Options { enabled, replay, save, attempts, timeout, .. } = it;
        let _: &bool = enabled;
        let _: &Option<std::path::PathBuf> = replay;
        let _: &Option<std::path::PathBuf> = save;
        let _: &u32 = attempts;
        let _: &std::time::Duration = timeout;
    }
    fn call_from_env() -> std::result::Result<wavelens_agent::Options, wavelens_agent::Error> {
        wavelens_agent::Options::from_env()
    }
    fn traits()
    where
        wavelens_agent::Options: Send + Sync + Clone + std::fmt::Debug + Default,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_agent::InstructionProfile) {
        let wavelens_agent::InstructionProfile {
            pc,
            instruction,
            hit_count,
            total_latency,
            total_latency_with_preceding_none,
            ..
        } = it;
        let _: &wavelens_agent::Pc = pc;
        let _: &String = instruction;
        let _: &u64 = hit_count;
        let _: &u64 = total_latency;
        let _: &u64 = total_latency_with_preceding_none;
    }
    fn call_mean_latency(a0: &wavelens_agent::InstructionProfile) -> u64 {
        wavelens_agent::InstructionProfile::mean_latency(a0)
    }
    fn call_mean_latency_with_preceding_none(a0: &wavelens_agent::InstructionProfile) -> u64 {
        wavelens_agent::InstructionProfile::mean_latency_with_preceding_none(a0)
    }
    fn traits()
    where
        wavelens_agent::InstructionProfile:
            Send + Sync + Clone + std::fmt::Debug + Default + PartialEq + Eq + std::fmt::Display,
    {
    }
};
const _: () = {
    fn call_to_text(a0: &[wavelens_agent::InstructionProfile]) -> String {
        wavelens_agent::to_text(a0)
    }
};
use wavelens_agent::Pc as _;
const _: () = {
    fn shape(it: &wavelens_agent::Agent) {
        let wavelens_agent::Agent { .. } = it;
    }
    fn call_new(
        a0: wavelens_agent::Options,
    ) -> std::result::Result<wavelens_agent::Agent, wavelens_agent::Error> {
        wavelens_agent::Agent::new(a0)
    }
    fn call_disabled_reason(a0: &wavelens_agent::Agent) -> Option<String> {
        wavelens_agent::Agent::disabled_reason(a0)
    }
    fn call_loop_until_dispatch_data(
        a0: &mut wavelens_agent::Agent,
        a1: impl FnMut(),
    ) -> std::result::Result<Vec<wavelens_agent::InstructionProfile>, wavelens_agent::Error> {
        wavelens_agent::Agent::loop_until_dispatch_data(a0, a1)
    }
    fn call_reset(a0: &mut wavelens_agent::Agent) {
        wavelens_agent::Agent::reset(a0)
    }
    fn traits()
    where
        wavelens_agent::Agent: Send,
    {
    }
};
