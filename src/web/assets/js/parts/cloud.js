// A word's clusters as a graph: the word in the middle, a hub for each cluster, and its words around the hub.

import { responsive, svg } from "../dom.js";
import { address } from "../site.js";

const ruler = new OffscreenCanvas(1, 1).getContext("2d");

function box(label, size, at) {
  ruler.font = `${size}px ${getComputedStyle(document.body).getPropertyValue("--serif")}`;
  return { label, size, width: ruler.measureText(label).width + 12, height: size * 1.55, ...at };
}

const overlap = (a, b) => 2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;

/** The free spot that is nearest to a hub's orbit and farthest from the angles that its other words have taken. */
function place(node, hub, placed, width, height) {
  let best = { cost: Infinity };
  for (let radius = 54; radius < 150; radius += 8) {
    for (let angle = 0; angle < 2 * Math.PI; angle += Math.PI / 18) {
      const spot = { ...node, angle, x: hub.x + 1.25 * radius * Math.cos(angle), y: hub.y + radius * Math.sin(angle) };
      const inside = 2 * Math.abs(spot.x) + spot.width < width && 2 * Math.abs(spot.y) + spot.height < height;
      const distance = (other) => Math.hypot(spot.x - other.x, spot.y - other.y);
      if (!inside || hub.rivals.some((rival) => distance(rival) < distance(hub))) continue;
      const crowding = hub.angles.reduce((sum, taken) => sum + Math.max(0, Math.cos(taken - angle)) ** 24, 0);
      const cost = radius + 30 * crowding;
      if (cost < best.cost && !placed.some((other) => overlap(spot, other))) best = { ...spot, cost };
    }
  }
  return best.label === undefined ? undefined : best;
}

function layOut(word, clusters, width, height) {
  const centre = box(word, 24, { x: 0, y: 0 });
  const hubs = clusters.map((cluster, at) => {
    const angle = (clusters.length === 2 && width < 480 ? 1.5 : 1) * Math.PI + (2 * Math.PI * at) / clusters.length;
    const [x, y, radius] = [0.28 * width * Math.cos(angle), 0.3 * height * Math.sin(angle), 10 + 9 * Math.sqrt(cluster.share)];
    const side = 2 * radius + 6;
    // The way back to the centre is taken from the start.
    return { cluster, x, y, radius, width: side, height: side, angles: Array(3).fill(angle + Math.PI) };
  });
  hubs.forEach((hub) => (hub.rivals = hubs.filter((other) => other !== hub)));
  const placed = [{ ...centre, width: centre.width + 24, height: centre.height + 12 }, ...hubs];
  const nodes = [];
  // By rank across the clusters, so that the first does not take all the room.
  for (let rank = 0; hubs.some((hub) => rank < hub.cluster.nodes.length); rank++) {
    for (const hub of hubs.filter((hub) => rank < hub.cluster.nodes.length)) {
      const { word: label, near } = hub.cluster.nodes[rank];
      const node = place(box(label, rank < 3 ? 16 : 13.5, { hub, near }), hub, placed, width, height);
      if (!node) continue;
      hub.angles.push(node.angle);
      placed.push(node);
      nodes.push(node);
    }
  }
  return { centre, hubs, nodes };
}

/** Where a line from `from` meets a label's box, so that no line runs into the letters at its end. */
function rim(to, from) {
  const [dx, dy] = [from.x - to.x, from.y - to.y];
  const share = Math.min(to.width / 2 / Math.abs(dx), to.height / 2.3 / Math.abs(dy), 1);
  return { x: to.x + dx * share, y: to.y + dy * share };
}

const line = (kind, a, b, properties) => svg(`line.${kind}`, { x1: a.x, y1: a.y, x2: b.x, y2: b.y, ...properties });

/** The class that gives a cluster its colour, here and in the list of clusters. */
export const hue = (cluster) => `hue-${(cluster - 1) % 6}`;

/** Each cluster has its number, its `share`, and `nodes`: words, each with the word that it is most `near`. */
export function cloud(word, lang, clusters) {
  return responsive((width) => {
    const height = Math.min(240 + 45 * clusters.length, 480) + (width < 480 ? 90 : 0);
    const { centre, hubs, nodes } = layOut(word, clusters, width, height);
    const label = ({ label, x, y, size }) => svg("text", { x, y, "font-size": size }, label);
    const ties = nodes.flatMap((a) => {
      const nearest = nodes.find((b) => b.label === a.near && b.hub !== a.hub);
      return nearest ? line("tie", rim(a, nearest), rim(nearest, a)) : [];
    });
    const group = (hub) => {
      const own = nodes.filter((node) => node.hub === hub);
      return svg(`g.${hue(hub.cluster.cluster)}`,
        line("trunk", rim(centre, hub), hub, { "stroke-width": 1.5 + 6 * hub.cluster.share }),
        own.map((node) => line("spoke", hub, rim(node, hub))),
        svg("circle", { cx: hub.x, cy: hub.y, r: hub.radius }),
        svg("text.hub", { x: hub.x, y: hub.y }, hub.cluster.cluster),
        // The list under the graph has the same links for the keyboard.
        own.map((node) => svg("a", { href: address("word", node.label, lang), tabindex: -1 }, label(node))));
    };
    // The frame is centred on what was drawn, and cut to its height.
    const extent = (axis, size) => {
      const edges = [centre, ...hubs, ...nodes].flatMap((item) => [item[axis] - item[size] / 2, item[axis] + item[size] / 2]);
      return [Math.min(...edges) - 12, Math.max(...edges) + 12];
    };
    const [[left, right], [top, bottom]] = [extent("x", "width"), extent("y", "height")];
    const frame = { viewBox: `${(left + right - width) / 2} ${top} ${width} ${bottom - top}`, lang, role: "img", "aria-label": "Graph of the clusters" };
    return svg("svg.cloud", frame, ties, hubs.map(group), svg("g.centre", label(centre)));
  });
}
