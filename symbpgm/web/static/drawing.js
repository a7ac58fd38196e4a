// The workbench's picture: drawing in it, observing nodes, and what that does to the marginals and the trails.
import { canvas, isOn } from "./canvas.js";
import { choices, complaint, html, labelled, typeset } from "./dom.js";
import { latestOnly } from "./engine.js";
import { say } from "./settings.js";

/** @typedef {import("./settings.js").Graph} Graph */
/** @typedef {{nodes: string[], open: boolean, html: string}} Trail */
/** @typedef {{name: string, states: {state: string, html: string, percent: number}[]}} Marginal */
const TOOLS = ["observe", "add-node", "add-edge", "remove"];
const BESIDE_THE_LAST = 90;

/** @param {Marginal} marginal */
function bars({ name, states }) {
  const rows = states.map(({ state, html: value, percent }) => {
    const bar = html("span", { class: "bar" }, html("span", { style: `width: ${percent}%` }));
    return html(
      "tr",
      {},
      html("th", { scope: "row" }, `${name} = ${state}`),
      html("td", {}, bar),
      html("td", {}, typeset(value, "span")),
    );
  });
  return html("tbody", {}, ...rows);
}

/** @param {() => string} model @param {(change: object) => Promise<string>} edit */
export function drawingBoard(model, edit) {
  /** @type {Graph} */
  let graph = { nodes: [], edges: [], directed: true };
  /** @type {Map<string, string>} */
  const observed = new Map();
  /** @type {Trail[]} */
  let found = [];
  let tool = "observe";
  let tail = "";
  const picture = canvas();
  const help = html("p", { class: "note" });
  const name = html("input", {
    type: "text",
    onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && addBeside(),
  });
  const naming = labelled(say("node-name"), name);
  const tools = choices(
    say("tools"),
    TOOLS.map((each) => [each, say(each)]),
    take,
  );
  const marginals = html("div", { class: "marginals", tabindex: 0, role: "group", "aria-label": say("marginals") });
  const ends = [html("select", { onchange: observe }), html("select", { onchange: observe })];
  const listed = html("ul", { class: "trails", "aria-live": "polite" });
  const askAbout = latestOnly();

  /** @param {string} chosen */
  function take(chosen) {
    [tool, tail] = [chosen, ""];
    tools.show(tool);
    help.textContent = say(`help-${tool}`);
    naming.hidden = tool !== "add-node";
    draw();
  }

  /** @param {number} x @param {number} y */
  function addAt(x, y) {
    edit({ change: "add-node", name: name.value, at: `${Math.round(x)} ${-Math.round(y)}` });
    name.value = "";
  }

  function addBeside() {
    const last = graph.nodes.at(-1) ?? { x: 0, y: BESIDE_THE_LAST };
    addAt(last.x + BESIDE_THE_LAST, last.y + (graph.nodes.length % 2 ? BESIDE_THE_LAST : -BESIDE_THE_LAST) / 2);
  }

  /** @param {string} clicked */
  function onNode(clicked) {
    if (graph.nodes.find((node) => node.name === clicked)?.shape === "utility") return;
    if (tool === "remove") edit({ change: "remove-node", names: [clicked] });
    if (tool === "add-edge") {
      if (tail && tail !== clicked) edit({ change: "add-edge", names: [tail, clicked] });
      tail = tail ? "" : clicked;
    }
    if (tool === "observe") {
      const own = graph.nodes.find((node) => node.name === clicked)?.states ?? [];
      const states = own.length ? own : ["…"];
      const next = states[states.indexOf(observed.get(clicked) ?? "") + 1];
      if (next === undefined) observed.delete(clicked);
      else observed.set(clicked, next);
      observe();
    }
    draw();
  }

  function draw() {
    const on = (/** @type {string[]} */ edge, /** @type {boolean} */ open) =>
      found.some((trail) => trail.open === open && isOn(edge, trail.nodes));
    const marks = Object.fromEntries([...observed.keys()].map((each) => [each, "observed"]));
    picture.draw(graph, {
      label: say("graph"),
      marks: tail ? { ...marks, [tail]: "picked" } : marks,
      notes: Object.fromEntries([...observed].map(([each, state]) => [each, `= ${state}`])),
      stroke: (edge) => (on(edge, true) ? "open" : on(edge, false) ? "blocked" : ""),
      onNode,
      onEdge: tool === "remove" ? (edge) => edit({ change: "remove-edge", names: edge }) : null,
      onSpace: tool === "add-node" ? addAt : null,
      onMoved: () => edit({ change: "move" }),
    });
  }

  async function observe() {
    const between = ends.map((end) => end.value).filter(Boolean);
    const reply = graph.nodes.length
      ? await askAbout("observe", { model: model(), evidence: Object.fromEntries(observed), between })
      : {};
    if (!reply) return;
    found = reply.trails ?? [];
    const problem = reply.error ?? reply.note;
    const shown = reply.marginals?.length
      ? html("table", {}, ...reply.marginals.map(bars))
      : html("p", { class: "note" }, say("no-marginals"));
    marginals.replaceChildren(problem ? complaint(problem) : shown);
    listed.replaceChildren(
      ...found.map((trail) => html("li", { class: trail.open ? "open" : "blocked" }, typeset(trail.html, "span"))),
    );
    draw();
  }

  /** @param {Graph} next */
  function show(next) {
    graph = next;
    const states = new Map(graph.nodes.map((node) => [node.name, node.states]));
    for (const [each, state] of observed) if (!states.get(each)?.includes(state)) observed.delete(each);
    for (const end of ends) {
      const chosen = end.value;
      end.replaceChildren(
        html("option", { value: "" }, say("choose")),
        ...graph.nodes.map((node) => html("option", { value: node.name }, node.name)),
      );
      end.value = states.has(chosen) ? chosen : "";
    }
    [found, tail] = [[], ""];
    draw();
    observe();
  }

  take(tool);
  return {
    element: html("div", {}, picture.element, help, naming),
    tools: tools.element,
    marginals,
    trails: html(
      "div",
      {},
      html("div", { class: "row" }, labelled(say("from"), ends[0]), labelled(say("to"), ends[1])),
      listed,
    ),
    show,
    reset(/** @type {string} */ chosen, /** @type {Record<string, string>} */ seen = {}) {
      observed.clear();
      for (const [each, state] of Object.entries(seen)) observed.set(each, state);
      take(chosen);
    },
    evidence: () => Object.fromEntries(observed),
    positions: () => Object.fromEntries(graph.nodes.map((node) => [node.name, `${node.x} ${-node.y}`])),
  };
}
