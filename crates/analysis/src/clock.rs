//! Puts shader engines, which each count cycles from an origin of their own, on one axis.

use wavelens_decode::{RealTime, Record};

/// The rate of the real-time clock where the trace does not state it.
const USUAL_TICK_HZ: u64 = 100_000_000;

/// The time of so many cycles at so many hertz.
pub(crate) fn microseconds((cycles, hz): (u64, f64)) -> f64 {
    1e6 * cycles as f64 / hz
}

/// What one engine's trace says of its clock.
#[derive(Clone, Debug, Default)]
pub struct ClockReadings {
    readings: Vec<RealTime>,
    tick_hz: Option<u64>,
    has_data: bool,
    first_start: Option<i64>,
}

impl ClockReadings {
    /// Takes any record of the engine.
    pub fn record(&mut self, record: Record<'_>) {
        match record {
            Record::RealTime(readings) => self.readings.extend(readings),
            Record::RealTimeFrequency(hz) if hz > 0 => self.tick_hz = Some(hz),
            Record::Occupancy(changes) => {
                let starts = changes.iter().filter(|change| change.start).map(|start| start.time);
                (self.first_start, self.has_data) = (starts.chain(self.first_start).min(), true);
            }
            Record::Wave(_) | Record::Counters(_) => self.has_data = true,
            _ => {}
        }
    }

    /// The earliest reading and the latest.
    fn ends(&self) -> Option<[&RealTime; 2]> {
        let (all, cycle) = (|| self.readings.iter(), |reading: &&RealTime| reading.cycle);
        Some([all().min_by_key(cycle)?, all().max_by_key(cycle)?])
    }

    /// The reading nearest to the first wave. The shader clock's rate drifts, so one from long
    /// before would miss by thousands of cycles.
    fn anchor(&self) -> Option<RealTime> {
        let start = self.first_start.unwrap_or(i64::MIN);
        self.readings.iter().min_by_key(|reading| reading.cycle.abs_diff(start)).copied()
    }
}

/// How the clocks of a dispatch's engines relate.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Clocks {
    /// For each engine, what to add to its times. All are 0 unless `aligned` or `estimated`.
    pub offset_cycles: Vec<i64>,
    /// Whether every engine that holds data has a reading of the real-time clock.
    pub aligned: bool,
    /// Whether, for lack of such readings, the engines' first waves were taken to start together.
    pub estimated: bool,
    /// The rate of the shader clock, if the readings span enough time to tell.
    pub shader_hz: Option<f64>,
}

impl Clocks {
    /// Aligns engines by their readings of the real-time clock.
    pub fn align(engines: &[ClockReadings]) -> Clocks {
        let spans = engines.iter().filter_map(ClockReadings::ends).filter(|[first, last]| {
            last.cycle > first.cycle && first.cycle > 0 && last.tick > first.tick
        });
        // One made-up tick of 25 cycles stands for 2.5 GHz where nothing was measured.
        let (ticks, cycles) = spans.fold((1.0, 25.0), |(ticks, cycles), [first, last]| {
            (ticks + (last.tick - first.tick) as f64, cycles + (last.cycle - first.cycle) as f64)
        });
        let cycles_per_tick = cycles / ticks;

        let aligned = engines.iter().all(|engine| !engine.readings.is_empty() || !engine.has_data);
        let anchors = || engines.iter().map(|engine| engine.anchor().filter(|_| aligned));
        // Ticks since boot are too large for a float to hold to the cycle.
        let base_tick = anchors().flatten().map(|anchor| anchor.tick).min().unwrap_or(0);
        let origin =
            |at: RealTime| (at.tick - base_tick) as f64 * cycles_per_tick - at.cycle as f64;
        let earliest = anchors().flatten().map(origin).fold(f64::INFINITY, f64::min);
        let offset =
            |anchor: Option<_>| anchor.map_or(0, |anchor| (origin(anchor) - earliest) as i64);

        let tick_hz = engines.iter().find_map(|engine| engine.tick_hz).unwrap_or(USUAL_TICK_HZ);
        Clocks {
            offset_cycles: anchors().map(offset).collect(),
            aligned,
            estimated: false,
            shader_hz: (ticks > 100.0).then_some(tick_hz as f64 * cycles_per_tick),
        }
    }

    /// As [`align`](Self::align), but without enough readings it lines up the first waves: a
    /// dispatch reaches all engines at nearly the same time.
    pub fn align_or_estimate(engines: &[ClockReadings]) -> Clocks {
        let (clocks, starts) =
            (Clocks::align(engines), || engines.iter().map(|one| one.first_start));
        // A start at 0 stands for one before the trace, which says nothing of the clock.
        if clocks.aligned || starts().flatten().any(|start| start <= 0) {
            return clocks;
        }
        let Some(latest) = starts().flatten().max() else { return clocks };
        let offset_cycles = starts().map(|start| start.map_or(0, |start| latest - start)).collect();
        Clocks { offset_cycles, estimated: true, ..clocks }
    }
}

#[cfg(test)]
mod tests {
    use wavelens_decode::Occupancy;

    use super::*;

    fn engine(readings: &[(i64, u64)]) -> ClockReadings {
        let mut engine = ClockReadings::default();
        engine.record(Record::Occupancy(&[Occupancy::default()]));
        for &(cycle, tick) in readings {
            let mut reading = RealTime::default();
            (reading.cycle, reading.tick) = (cycle, (1 << 60) + tick);
            engine.record(Record::RealTime(&[reading]));
        }
        engine
    }

    #[test]
    fn the_same_tick_falls_on_the_same_cycle() {
        let late = engine(&[(25_100, 1_040), (100, 40)]);
        let early = engine(&[(500, 0), (25_500, 1_000)]);
        let clocks = Clocks::align(&[late, ClockReadings::default(), early]);
        assert_eq!(clocks.offset_cycles, [1_400, 0, 0]);
        assert_eq!((clocks.aligned, clocks.shader_hz), (true, Some(2.5e9)));
    }

    #[test]
    fn an_engine_with_data_but_no_reading_leaves_all_in_place() {
        let clocks = Clocks::align(&[engine(&[(100, 40)]), engine(&[(500, 0)]), engine(&[])]);
        assert_eq!((clocks.offset_cycles, clocks.aligned), (vec![0; 3], false));
        assert_eq!(clocks.shader_hz, None);
    }

    #[test]
    fn without_readings_first_waves_line_up_unless_one_began_before_the_trace() {
        let starting = |time| {
            let (mut engine, mut start) = (ClockReadings::default(), Occupancy::default());
            (start.time, start.start) = (time, true);
            engine.record(Record::Occupancy(&[start]));
            engine
        };
        let clocks = Clocks::align_or_estimate(&[starting(300), starting(1_000)]);
        assert_eq!((clocks.offset_cycles, clocks.estimated), (vec![700, 0], true));
        let clocks = Clocks::align_or_estimate(&[starting(0), starting(1_000)]);
        assert_eq!((clocks.offset_cycles, clocks.estimated), (vec![0, 0], false));
    }
}
