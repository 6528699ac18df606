import { withLazy } from "../errors/lazy.ts";
import { Performance, performance } from "./performance.ts";

const timeline = () => require("./timeline.ts") as typeof import("./timeline.ts");
const histograms = () => require("./histogram.ts") as typeof import("./histogram.ts");

export default withLazy(
  {
    Performance,
    performance,
    timerify: performance.timerify,
    eventLoopUtilization: performance.eventLoopUtilization,
    createHistogram: () => new (histograms().Histogram)(),
    monitorEventLoopDelay: (options?: object) => histograms().monitorEventLoopDelay(options),
    constants: {
      NODE_PERFORMANCE_GC_MINOR: 1,
      NODE_PERFORMANCE_GC_MAJOR: 4,
      NODE_PERFORMANCE_GC_INCREMENTAL: 8,
      NODE_PERFORMANCE_GC_WEAKCB: 16,
    },
  },
  {
    PerformanceEntry: () => timeline().PerformanceEntry,
    PerformanceMark: () => timeline().PerformanceMark,
    PerformanceMeasure: () => timeline().PerformanceMeasure,
    PerformanceObserver: () => timeline().PerformanceObserver,
    PerformanceObserverEntryList: () => timeline().PerformanceObserverEntryList,
    PerformanceResourceTiming: () => timeline().PerformanceResourceTiming,
  },
);
