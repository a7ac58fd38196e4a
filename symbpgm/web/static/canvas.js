// A graph whose nodes and edges can be clicked, dragged and reached by keyboard. What a click means is the caller's.
import { svg } from "./dom.js";

/** @typedef {import("./settings.js").Graph} Graph */
/** @typedef {import("./settings.js").GraphNode} GraphNode */
/**
 * @typedef {object} Drawing
 * @property {string} label
 * @property {Record<string, string>} [marks] a class for some nodes
 * @property {Record<string, string>} [notes] words under some nodes
 * @property {(edge: string[]) => string} [stroke] a class for an edge
 * @property {(name: string) => unknown} onNode
 * @property {((edge: string[]) => unknown) | null} [onEdge]
 * @property {((x: number, y: number) => unknown) | null} [onSpace]
 * @property {() => unknown} [onMoved]
 */

const RADIUS = 19;
const MARGIN = 46;
const LEAST_WIDTH = 420;
const LEAST_HEIGHT = 240;
/** @type {Record<string, number[]>} */
const NUDGES = { ArrowLeft: [-10, 0], ArrowRight: [10, 0], ArrowUp: [0, -10], ArrowDown: [0, 10] };

/** @param {GraphNode} node */
function halfWidth(node) {
  const wide = [...node.name].reduce((sum, letter) => sum + (letter > "\u2e80" ? 8.5 : 4.6), 0);
  return Math.max(RADIUS, wide + 13);
}

/** Where the line towards a point leaves the node. @param {GraphNode} node @param {{x: number, y: number}} towards */
function rim(node, towards) {
  const [dx, dy] = [towards.x - node.x, towards.y - node.y];
  const share = 1 / (Math.hypot(dx / (halfWidth(node) + 2), dy / (RADIUS + 2)) || 1);
  return { x: node.x + dx * share, y: node.y + dy * share };
}

/** The point that an edge bends towards, which is its middle unless a node is in the way. @param {GraphNode} a @param {GraphNode} b @param {GraphNode[]} nodes */
function bend(a, b, nodes) {
  const length = Math.hypot(b.x - a.x, b.y - a.y) || 1;
  const [ux, uy] = [(b.x - a.x) / length, (b.y - a.y) / length];
  const along = (/** @type {GraphNode} */ node) => (node.x - a.x) * ux + (node.y - a.y) * uy;
  const across = (/** @type {GraphNode} */ node) => (node.y - a.y) * ux - (node.x - a.x) * uy;
  const inTheWay = nodes.find(
    (node) =>
      node !== a && node !== b && along(node) > 0 && along(node) < length && Math.abs(across(node)) < RADIUS + 5,
  );
  const side = inTheWay ? (across(inTheWay) > 0 ? -80 : 80) : 0;
  return { x: (a.x + b.x) / 2 - uy * side, y: (a.y + b.y) / 2 + ux * side };
}

/** @param {GraphNode[]} nodes */
function frameOf(nodes) {
  const span = (/** @type {number[]} */ values, /** @type {number} */ least) => {
    const [low, high] = values.length ? [Math.min(...values) - MARGIN, Math.max(...values) + MARGIN] : [0, least];
    const size = Math.max(least, high - low);
    return [(low + high - size) / 2, size];
  };
  const [left, width] = span(
    nodes.flatMap((node) => [node.x - halfWidth(node), node.x + halfWidth(node)]),
    LEAST_WIDTH,
  );
  const [top, height] = span(
    nodes.map((node) => node.y),
    LEAST_HEIGHT,
  );
  return `${left} ${top} ${width} ${height}`;
}

/** @param {string} name @param {() => unknown} action */
function pressable(name, action) {
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    action();
  };
  return { role: "button", tabindex: 0, "aria-label": name, onkeydown };
}

export function canvas() {
  const element = svg("svg", { class: "canvas", role: "group" });
  /** @param {MouseEvent} event */
  const pointAt = (event) =>
    new DOMPoint(event.clientX, event.clientY).matrixTransform(element.getScreenCTM()?.inverse());

  /** @param {GraphNode} node */
  function isInView(node) {
    const { x, y } = new DOMPoint(node.x, node.y).matrixTransform(element.getScreenCTM() ?? undefined);
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return left + RADIUS < x && x < right - RADIUS && top + RADIUS < y && y < bottom - RADIUS;
  }

  /** @param {Graph} graph @param {Drawing} drawing */
  function draw(graph, drawing) {
    const byName = new Map(graph.nodes.map((node) => [node.name, node]));
    const edges = svg("g");

    /** @param {string[]} edge */
    function edgeShape(edge) {
      const [a, b] = edge.map((name) => /** @type {GraphNode} */ (byName.get(name)));
      const middle = bend(a, b, graph.nodes);
      const [from, to] = [rim(a, middle), rim(b, middle)];
      const d = `M${from.x} ${from.y}Q${middle.x} ${middle.y} ${to.x} ${to.y}`;
      const turn = (Math.atan2(to.y - middle.y, to.x - middle.x) * 180) / Math.PI;
      const head = svg("path", {
        class: "head",
        d: "M0 0L-11 4.5L-11 -4.5Z",
        transform: `translate(${to.x} ${to.y}) rotate(${turn})`,
      });
      const { onEdge } = drawing;
      const press = onEdge
        ? { ...pressable(edge.join(graph.directed ? " → " : " — "), () => onEdge(edge)), onclick: () => onEdge(edge) }
        : {};
      const stroke = drawing.stroke?.(edge) ?? "";
      const shapes = [svg("path", { class: "reach", d }), svg("path", { class: "line", d })];
      return svg("g", { class: `edge ${stroke}`, ...press }, ...shapes, graph.directed && stroke !== "added" && head);
    }

    const drawEdges = () => edges.replaceChildren(...graph.edges.map(edgeShape));

    /** @param {GraphNode} node */
    function nodeShape(node) {
      const note = drawing.notes?.[node.name] ?? "";
      const mark = drawing.marks?.[node.name] ?? "";
      const wide = halfWidth(node);
      const shape = svg(
        "g",
        {
          class: `node ${mark}`,
          "data-name": node.name,
          "aria-pressed": String(Boolean(mark)),
          ...pressable(`${node.name} ${note}`.trim(), () => drawing.onNode(node.name)),
        },
        node.shape === "utility"
          ? svg("polygon", { points: `${-wide - 14},0 0,${-RADIUS - 8} ${wide + 14},0 0,${RADIUS + 8}` })
          : svg("rect", { x: -wide, y: -RADIUS, width: 2 * wide, height: 2 * RADIUS, rx: node.shape ? 0 : RADIUS }),
        svg("text", { y: 5 }, node.name),
        svg("text", { class: "note", x: wide + 3, y: -RADIUS + 6 }, note),
      );
      const place = (/** @type {number} */ x, /** @type {number} */ y) => {
        Object.assign(node, { x: Math.round(x), y: Math.round(y) });
        shape.setAttribute("transform", `translate(${node.x} ${node.y})`);
      };
      place(node.x, node.y);
      let wasDragged = false;
      shape.addEventListener("click", () => wasDragged || drawing.onNode(node.name));
      if (!drawing.onMoved) return shape;
      shape.addEventListener("pointerdown", (event) => {
        wasDragged = false;
        shape.setPointerCapture(event.pointerId);
      });
      shape.addEventListener("pointermove", (event) => {
        if (!shape.hasPointerCapture(event.pointerId)) return;
        const point = pointAt(event);
        wasDragged ||= Math.hypot(point.x - node.x, point.y - node.y) > wide;
        if (!wasDragged) return;
        place(point.x, point.y);
        drawEdges();
      });
      shape.addEventListener("pointerup", () => wasDragged && drawing.onMoved?.());
      shape.addEventListener("keydown", (event) => {
        if (!(event.key in NUDGES)) return;
        event.preventDefault();
        place(node.x + NUDGES[event.key][0], node.y + NUDGES[event.key][1]);
        drawEdges();
      });
      shape.addEventListener("keyup", (event) => event.key in NUDGES && drawing.onMoved?.());
      return shape;
    }

    const focused = element.contains(document.activeElement)
      ? document.activeElement?.getAttribute("data-name")
      : undefined;
    const nodes = graph.nodes.map(nodeShape);
    drawEdges();
    // While nodes are being placed, the view holds still.
    const holdsStill =
      drawing.onSpace && element.hasAttribute("viewBox") && graph.nodes.length && graph.nodes.every(isInView);
    if (!holdsStill) element.setAttribute("viewBox", frameOf(graph.nodes));
    element.style.setProperty("--tall", String(element.viewBox.baseVal.height));
    element.setAttribute("aria-label", drawing.label);
    element.replaceChildren(edges, ...nodes);
    element.onclick = (event) => event.target === element && drawing.onSpace?.(pointAt(event).x, pointAt(event).y);
    if (focused !== undefined) (nodes.find((shape) => shape.dataset.name === focused) ?? nodes[0])?.focus();
  }

  return { element, draw };
}

/** Whether the edge joins two nodes that follow each other on the trail. @param {string[]} edge @param {string[]} trail */
export function isOn(edge, trail) {
  const [a, b] = edge.map((name) => trail.indexOf(name));
  return a >= 0 && b >= 0 && Math.abs(a - b) === 1;
}
