// The workbench. The model's text is the one truth: every change is made to it by the engine, and undo goes back through it.
import { asker } from "./asking.js";
import { afterAPause, button, choices, complaint, download, html, labelled } from "./dom.js";
import { drawingBoard } from "./drawing.js";
import { ask, latestOnly } from "./engine.js";
import { base64, fromLink, linkTo } from "./links.js";
import { recall, remember, say, start } from "./settings.js";
import { grids } from "./tables.js";

/** @typedef {import("./settings.js").View} View */
const MOST_UNDONE = 200;
const EMPTY = ["empty-directed", "empty-undirected"];

/** It outlives a change of language. */
const history = {
  texts: [start.has_own_model ? start.model : recall("model", start.model)],
  place: 0,
  kind: "directed",
};
const current = () => history.texts[history.place];

export function workbench() {
  const text = html("textarea", { class: "code", rows: 16, spellcheck: "false", "aria-label": say("model-text") });
  const messages = html("div", { "aria-live": "polite" });
  const tables = html("div", { class: "grids" });
  const board = drawingBoard(current, edit);
  const questions = asker(current, board.evidence);
  const undo = button(say("undo"), () => travel(-1));
  const redo = button(say("redo"), () => travel(1));
  const askForView = latestOnly();

  /** @param {string} model */
  function record(model) {
    if (model !== current()) {
      history.texts = [...history.texts.slice(0, history.place + 1), model].slice(-MOST_UNDONE);
      history.place = history.texts.length - 1;
    }
    if (text.value !== model) text.value = model;
    undo.disabled = history.place === 0;
    redo.disabled = history.place === history.texts.length - 1;
    remember("model", model);
  }

  /** @param {View} view */
  function show(view) {
    board.show(view.graph);
    questions.know(view);
    grids(tables, view.tables, (table, cells) => edit({ change: "cells", table, cells }, false));
  }

  /** @param {number} line */
  function goTo(line) {
    const lines = text.value.split("\n");
    const from = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
    openPanel("text");
    text.focus();
    text.setSelectionRange(from, from + (lines[line - 1] ?? "").length);
  }

  /** @param {Record<string, any>} reply */
  function tell(reply) {
    const notes = (reply.warnings ?? []).map((/** @type {string} */ each) => html("p", { class: "note" }, each));
    const place = reply.line ? [button(`${say("line")} ${reply.line}`, () => goTo(reply.line))] : [];
    messages.replaceChildren(
      ...(reply.error ? [html("div", { class: "row" }, ...place, complaint(reply.error))] : []),
      ...notes,
    );
  }

  /** @param {string} model */
  async function load(model) {
    record(model);
    questions.outdate();
    const reply = await askForView("view", { model });
    if (!reply) return;
    tell(reply);
    text.setAttribute("aria-invalid", String(Boolean(reply.error)));
    if (!reply.error) show(/** @type {View} */ (reply));
  }

  /** Each change waits for the one before it. */
  let editing = Promise.resolve("");

  /** Gives the error, if there is one. @param {object} change @param {boolean} isTold */
  function edit(change, isTold = true) {
    editing = editing.then(async () => {
      const reply = await ask("edit", {
        model: current(),
        kind: history.kind,
        positions: board.positions(),
        ...change,
      });
      if (isTold || !reply.error) tell({ ...reply, line: null });
      if (reply.error) return reply.error;
      record(reply.model);
      if (!("change" in change && change.change === "move")) questions.outdate();
      if (reply.graph) show(/** @type {View} */ (reply));
      else await load("");
      return "";
    });
    return editing;
  }

  /** @param {number} steps */
  async function travel(steps) {
    await editing;
    // An entry that was refused is not in the model, and is all that Undo takes back.
    const undoesARefusal = steps < 0 && tables.querySelector(".error");
    if (!undoesARefusal) history.place = Math.min(Math.max(history.place + steps, 0), history.texts.length - 1);
    load(current());
  }

  const starts = html("select", { onchange: begin }, html("option", { value: "" }, say("choose")));
  starts.append(
    ...EMPTY.map((key) => html("option", { value: key }, say(key))),
    ...Object.keys(start.examples).map((name) => html("option", {}, name)),
  );

  function begin() {
    if (!starts.value) return;
    history.kind = starts.value.replace("empty-", "");
    board.reset(EMPTY.includes(starts.value) ? "add-node" : "observe");
    load(start.examples[starts.value] ?? "");
    questions.startAnew();
  }

  const chooser = html("input", { type: "file", hidden: true, onchange: openFile });

  async function openFile() {
    const file = chooser.files?.[0];
    if (!file) return;
    const reply = await ask("open", { name: file.name, content: base64(new Uint8Array(await file.arrayBuffer())) });
    chooser.value = "";
    if (!reply.error) {
      board.reset("observe");
      await load(reply.model);
      questions.startAnew();
    }
    if (reply.error || reply.warnings.length) tell({ ...reply, line: null });
  }

  async function copyLink() {
    const link = await linkTo(current(), { ...questions.typed(), observed: JSON.stringify(board.evidence()) });
    navigator.clipboard?.writeText(link).catch(() => {});
    tell({ warnings: [say("link-copied")] });
    messages.append(html("input", { type: "text", readonly: true, value: link, "aria-label": say("the-link") }));
  }

  async function openLink() {
    try {
      const linked = await fromLink();
      if (!linked) return false;
      // Once it is open, a reload must bring back the user's own changes.
      window.history.replaceState(null, "", location.href.split("#")[0]);
      board.reset("observe", JSON.parse(linked.fields.observed ?? "{}"));
      await load(linked.model);
      questions.put(linked.fields);
    } catch {
      tell({ error: say("bad-link") });
    }
    return true;
  }

  /** @type {Record<string, HTMLElement>} */
  const panels = { marginals: board.marginals, trails: board.trails, tables, text };
  const tabs = choices(
    say("model"),
    Object.keys(panels).map((name) => [name, say(name)]),
    openPanel,
  );

  /** @param {string} name */
  function openPanel(name) {
    tabs.show(name);
    for (const [key, panel] of Object.entries(panels)) panel.hidden = key !== name;
  }

  const readTheText = afterAPause(() => load(text.value));
  text.addEventListener("input", () => {
    remember("model", text.value);
    readTheText();
  });
  text.addEventListener("change", () => record(text.value));
  record(current());
  openPanel("marginals");
  if (current() === start.model) show(structuredClone(start.view));
  openLink().then((wasLinked) => {
    const isShown = wasLinked || current() === start.model;
    if (!isShown) load(current());
  });

  const files = [
    button(say("open"), () => chooser.click()),
    button(say("save-model"), () => download("model.yaml", current())),
    button(say("copy-link"), copyLink),
  ];
  const model = html(
    "section",
    { class: "card", "aria-label": say("model") },
    html("h2", {}, say("model")),
    html("div", { class: "row" }, labelled(say("start-from"), starts), ...files, chooser),
    html("div", { class: "row spread" }, board.tools, html("div", { class: "row" }, undo, redo)),
    board.element,
    messages,
    tabs.element,
    ...Object.values(panels),
  );
  return html("div", { class: "two" }, model, questions.element);
}
