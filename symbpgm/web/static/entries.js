// The ways to enter an answer. Each writes text, and the engine reads that as it reads any typed answer.
import { canvas, isOn } from "./canvas.js";
import { button, choices, html, labelled, typeset } from "./dom.js";
import { say } from "./settings.js";

/** @typedef {import("./settings.js").Graph} Graph */
/** @typedef {{id: string, label: string, points: string, html: string, entry: string, graph?: Graph | null, rows?: {typed: string, html: string}[]}} Part */
/** What is kept of an entry: its text, and the cells or the clicks that gave it. @typedef {{text: string, items: string[][]}} Entered */
/** @typedef {(entered: Entered) => void} Write */

/** @param {Graph} graph @param {string} name */
const typed = (graph, name) => graph.nodes.find((node) => node.name === name)?.typed ?? name;

/** @param {Part} part @param {Entered} entered @param {Write} write */
function grid(part, entered, write) {
  const rows = part.rows ?? [];
  const inputs = rows.map((row, place) =>
    html("input", {
      type: "text",
      class: "code",
      value: entered.items[0]?.[place] ?? "",
      "aria-label": row.typed,
      oninput: gather,
    }),
  );
  function gather() {
    const cells = inputs.map((input) => input.value);
    const lines = rows.map((row, place) => `${row.typed}: ${cells[place]}`).filter((_, place) => cells[place].trim());
    write({ text: lines.join("\n"), items: [cells] });
  }
  return html(
    "table",
    { class: "entry" },
    ...rows.map((row, place) =>
      html("tr", {}, html("th", { scope: "row" }, typeset(row.html, "span")), html("td", {}, inputs[place])),
    ),
  );
}

/** A set, an order or a trail. @param {Graph} graph @param {string[]} first @param {boolean} isTrail @param {(names: string[]) => void} changed */
function nodePicker(graph, first, isTrail, changed) {
  const picture = canvas();
  let names = first;
  /** @param {string[]} next */
  function show(next) {
    names = next;
    picture.draw(graph, {
      label: say("graph"),
      marks: Object.fromEntries(names.map((name) => [name, "picked"])),
      stroke: (edge) => (isTrail && isOn(edge, names) ? "open" : ""),
      onNode: (name) => {
        show(names.includes(name) ? names.filter((each) => each !== name) : [...names, name]);
        changed(names);
      },
    });
  }
  show(first);
  return { element: picture.element, show };
}

/** @param {Part} part @param {Graph} graph @param {Entered} entered @param {Write} write */
function nodes(part, graph, entered, write) {
  const picker = nodePicker(graph, entered.items[0] ?? [], false, (names) =>
    write({ text: names.map((name) => typed(graph, name)).join(", "), items: [names] }),
  );
  const none = () => {
    picker.show([]);
    write({ text: part.entry === "set" ? say("none") : "", items: [] });
  };
  return html(
    "div",
    {},
    picker.element,
    html(
      "div",
      { class: "row spread" },
      html("p", { class: "note" }, say("help-set")),
      button(say(part.entry === "set" ? "none" : "clear"), none),
    ),
  );
}

/** @param {Part} part @param {Graph} graph @param {Entered} entered @param {Write} write */
function edges(part, graph, entered, write) {
  const picture = canvas();
  const areArrows = part.entry === "arrows";
  let [added, tail] = [entered.items, ""];
  const same = (/** @type {string[]} */ a, /** @type {string[]} */ b) => a.every((name) => b.includes(name));
  /** @param {string[][]} next */
  function change(next) {
    added = next;
    const text = added
      .map((edge) => edge.map((name) => typed(graph, name)).join(areArrows ? " -> " : " -- "))
      .join(", ");
    write({ text: text || say("none"), items: added });
    draw();
  }
  /** @param {string[]} edge */
  const toggle = (edge) =>
    change(added.some((each) => same(each, edge)) ? added.filter((each) => !same(each, edge)) : [...added, edge]);
  function draw() {
    // Arrows are drawn anew, and other edges are added to those that are there.
    picture.draw(
      { ...graph, directed: areArrows || graph.directed, edges: areArrows ? added : [...graph.edges, ...added] },
      {
        label: say("graph"),
        marks: tail ? { [tail]: "picked" } : {},
        stroke: (edge) => (added.includes(edge) ? (areArrows ? "open" : "added") : ""),
        onEdge: (edge) => added.includes(edge) && toggle(edge),
        onNode: (name) => {
          const from = tail;
          tail = from ? "" : name;
          if (from && from !== name) toggle([from, name]);
          else draw();
        },
      },
    );
  }
  draw();
  return html(
    "div",
    {},
    picture.element,
    html(
      "div",
      { class: "row spread" },
      html("p", { class: "note" }, say("help-edges")),
      button(say("none"), () => change([])),
    ),
  );
}

/** @param {Part} part @param {Entered} entered @param {Write} write */
function yesOrNo(part, entered, write) {
  let [[side] = [""], trail = []] = entered.items;
  const { graph } = part;
  function gather() {
    const reason =
      graph && trail.length > 1
        ? `: ${trail.map((name) => typed(graph, name)).join(" - ")} ${say("trail-is-open")}`
        : "";
    sides.show(side);
    write({ text: side ? say(side) + (side === "no" ? reason : "") : "", items: [[side], trail] });
  }
  const sides = choices(
    say("your-answer"),
    [
      ["yes", say("yes")],
      ["no", say("no")],
    ],
    (chosen) => {
      side = chosen;
      gather();
    },
  );
  sides.show(side);
  if (!graph) return sides.element;
  const picker = nodePicker(graph, trail, true, (names) => {
    [trail, side] = [names, "no"];
    gather();
  });
  return html("div", {}, picker.element, html("p", { class: "note" }, say("help-trail")), sides.element);
}

/** @param {Part} part @param {Entered} entered @param {Write} write */
export function entry(part, entered, write) {
  if (part.entry === "grid") return grid(part, entered, write);
  const isLong = part.entry === "work" || part.entry === "essay";
  const placeholder = part.entry === "work" ? say("work-placeholder") : null;
  const box = html("textarea", { class: "code", rows: isLong ? 4 : 1, placeholder, spellcheck: "false" }, entered.text);
  let { items } = entered;
  box.addEventListener("input", () => write({ text: box.value, items }));
  /** @type {Write} */
  const clicked = (next) => {
    [box.value, items] = [next.text, next.items];
    write(next);
  };
  let helper = null;
  if (part.entry === "yes-or-no") helper = yesOrNo(part, entered, clicked);
  else if (part.graph && ["set", "order"].includes(part.entry)) helper = nodes(part, part.graph, entered, clicked);
  else if (part.graph) helper = edges(part, part.graph, entered, clicked);
  return html("div", {}, helper, labelled(say("your-answer"), box));
}
