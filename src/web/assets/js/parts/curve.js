// The curve of an export's size against its expected precision. Sizes are on a logarithmic scale.

import { count, percent, svg } from "../dom.js";

const MARGIN = { left: 44, right: 16, top: 14, bottom: 30 };

/** How far along the axis a size is, from 0 to 1. */
export function position(points, size) {
  const [first, last] = [points[0].size, points.at(-1).size];
  return Math.log(Math.max(size, first) / first) / (Math.log(last / first) || 1);
}

/** The size of the point that is nearest to a position. */
export function sizeAt(points, wanted) {
  const miss = ({ size }) => Math.abs(position(points, size) - wanted);
  return points.reduce((a, b) => (miss(b) < miss(a) ? b : a)).size;
}

/** Draws `points`, calls `choose` with the size under the pointer, and gives the drawing and a way to `mark` a point. */
export function drawCurve(points, width, choose) {
  const height = Math.min(360, Math.round(width * 0.7));
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const x = (size) => MARGIN.left + (right - MARGIN.left) * position(points, size);
  const y = (share) => bottom - (bottom - MARGIN.top) * share;
  const path = (column) => points.map((point) => `${x(point.size)},${y(point[column])}`).join(" ");

  const shares = [0, 0.25, 0.5, 0.75, 1].map((share) => [
    svg("line.rule", { x1: MARGIN.left, x2: right, y1: y(share), y2: y(share) }),
    svg("text.share", { x: MARGIN.left - 8, y: y(share) }, percent(share)),
  ]);
  const sizes = points.filter(({ size }) => (width > 600 ? /^[125]0*$/ : /^10*$/).test(size)).map(({ size }) => [
    svg("line.rule", { x1: x(size), x2: x(size), y1: MARGIN.top, y2: bottom + 5 }),
    svg("text.size", { x: Math.min(x(size), width - 26), y: height - 8 }, count(size)),
  ]);
  const [taken, dot] = [svg("polygon.taken"), svg("circle", { r: 5.5 })];

  const drag = (event) => {
    if (event.buttons !== 1) return;
    const at = event.clientX - drawing.getBoundingClientRect().left;
    choose(sizeAt(points, (at - MARGIN.left) / (right - MARGIN.left)));
  };
  const label = "Expected precision against the number of links";
  const drawing = svg("svg.curve", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label, onpointerdown: drag, onpointermove: drag },
    shares, sizes, taken, svg("polyline.least", { points: path("p") }), svg("polyline.precision", { points: path("precision") }), dot);

  const mark = (chosen) => {
    const top = [...points.filter(({ size }) => size < chosen.size), chosen].map(({ size, precision }) => `${x(size)},${y(precision)}`);
    taken.setAttribute("points", `${MARGIN.left},${bottom} ${top.join(" ")} ${x(chosen.size)},${bottom}`);
    dot.setAttribute("cx", x(chosen.size));
    dot.setAttribute("cy", y(chosen.precision));
  };
  return { drawing, mark };
}
