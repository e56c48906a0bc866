// Charts of figures along an axis, with base and head in their colours.
import { scaleOver, ticksOver } from "./charts.js";
import { facts, fold, h, svg } from "./dom.js";
import { amount, number, scaleFor } from "./format.js";

/** @typedef {{ side: string, points: Point[] }} Trace */

/**
 * `place` puts an x on the axis, `say` words it, and `ticks` are the x to label. `loose` points are not joined.
 * @typedef {{ title: string, caption?: string, unit: string, say: (x: number) => string,
 *   place?: (x: number) => number, ticks?: number[], loose?: boolean }} Axes
 */

const PLOT_HEIGHT = 150;
const MOST_LISTED = 40;

/** @type {(trace: Trace, axes: Axes, x: (value: number) => string, y: (value: number) => number) => Content} */
function drawTrace({ side, points }, { say, unit, loose }, x, y) {
  const links = (loose ? [] : points.slice(1)).map(([at, value], i) =>
    svg("line", { class: "link", x1: x(points[i][0]), y1: y(points[i][1]), x2: x(at), y2: y(value) }),
  );
  const dots = points.map(([at, value]) =>
    svg(
      "circle",
      { cx: x(at), cy: y(value), r: points.length > 60 ? 1.5 : 3 },
      svg("title", {}, `${side}: ${say(at)}, ${amount(value, unit)}`),
    ),
  );
  return svg("g", { class: side }, links, dots);
}

/** @type {(axes: Axes, traces: Trace[]) => Content} */
export function lineChart(axes, traces) {
  const points = traces.flatMap((trace) => trace.points);
  if (points.length === 0) return null;
  const { title, caption, unit, say, place = (at) => at } = axes;
  const places = points.map(([at]) => place(at));
  const from = axes.ticks ? Math.min(...places) : 0;
  const to = Math.max(...places, from + 1);
  const [low, high] = [Math.min(0, ...points.map(([, value]) => value)), Math.max(...points.map(([, value]) => value))];
  const top = high > low ? high + (high - low) * 0.05 : low + 1;
  const [unitName, divisor] = scaleFor(top, unit);
  /** @type {(at: number) => string} */
  const x = (at) => scaleOver(from, to)(place(at));
  /** @type {(value: number) => number} */
  const y = (value) => (PLOT_HEIGHT * (top - value)) / (top - low);
  const levels = ticksOver(low, top).map((tick) => [
    svg("line", { class: "grid", x1: 0, x2: "100%", y1: y(tick), y2: y(tick) }),
    svg("text", { class: "level", x: -6, y: y(tick) + 4 }, number(tick / divisor)),
  ]);
  const ticks = (axes.ticks ?? ticksOver(from, to)).map((at) =>
    svg("text", { x: x(at), y: PLOT_HEIGHT + 16 }, say(at)),
  );
  /** @type {[string, string][]} */
  const listed = traces.map(({ side, points }) => [
    side,
    points
      .slice(0, MOST_LISTED)
      .map(([at, value]) => `${say(at)}: ${amount(value, unit)}`)
      .join("; "),
  ]);
  return h(
    "figure",
    { class: "lines" },
    h("h4", {}, title, unitName && ` (${unitName})`),
    svg(
      "svg",
      { height: PLOT_HEIGHT + 20, role: "img", "aria-label": title },
      levels,
      ticks,
      traces.map((trace) => drawTrace(trace, axes, x, y)),
    ),
    h("figcaption", {}, caption, fold("The figures", facts(listed))),
  );
}
