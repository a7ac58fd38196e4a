// The question box, and the derivation that answers it.
import { button, complaint, download, html, labelled, typeset } from "./dom.js";
import { ask, latestOnly } from "./engine.js";
import { recall, remember, say, start } from "./settings.js";

const FIRST_QUESTION = "P(B=t | J=t, M=t)";
const METHODS = ["", "elimination", "enumeration", "messages", "max-sum", "junction-tree"];
const MOST_OFFERED = 12;

/** A kind from outside the package has only its name. @param {{name: string}} kind */
function option({ name }) {
  const title = say(`menu-${name}`);
  return html("option", { value: name }, title === `menu-${name}` ? name : `${title} · ${name}`);
}

function menu() {
  const element = html("select", {}, html("option", { value: "" }, say("choose")));
  const chief = start.menu.filter((kind) => kind.chief);
  for (const topic of new Set(chief.map((kind) => kind.topic))) {
    const options = chief.filter((kind) => kind.topic === topic).map(option);
    element.append(html("optgroup", { label: say(`topic-${topic}`).replace("topic-", "") }, ...options));
  }
  return element;
}

/** @param {() => string} model @param {() => Record<string, string>} evidence */
export function asker(model, evidence) {
  /** @type {string[]} */
  let names = [];
  /** @type {string | null} */
  let solvedIn = null;
  const offers = html("datalist", { id: "completions" });
  const first = start.has_own_model ? "" : recall("question", FIRST_QUESTION);
  const box = html("input", {
    type: "text",
    class: "code",
    list: offers.id,
    value: first,
    autocomplete: "off",
    spellcheck: "false",
    oninput: complete,
  });
  const kinds = menu();
  const order = html("input", { type: "text", class: "code" });
  const method = html("select", {}, ...METHODS.map((each) => html("option", { value: each }, each || "—")));
  const data = html("textarea", { class: "code", rows: 4 });
  const result = html("div", { class: "answer" }, html("p", { class: "note" }, say("ask-something")));
  const extra = html("div", { "aria-live": "polite" });
  const askLatest = latestOnly();

  /** Offers the text with its last word finished: a question's name at the start, and after that the model's names. */
  function complete() {
    remember("question", box.value);
    const word = /[^\s(),;|]*$/.exec(box.value)?.[0] ?? "";
    const before = box.value.slice(0, box.value.length - word.length);
    const known = before ? names : [...start.menu.map((kind) => kind.name), ...names];
    const fitting = known.filter((each) => each !== word && each.toLowerCase().startsWith(word.toLowerCase()));
    offers.replaceChildren(...fitting.slice(0, MOST_OFFERED).map((each) => html("option", { value: before + each })));
  }

  const askForExample = latestOnly();
  const remark = html("p", { class: "note", "aria-live": "polite" });
  /** @param {string} question */
  const dataFor = (question) =>
    start.menu.some((kind) => kind.data && question.trim().startsWith(kind.name)) ? data.value : "";

  kinds.addEventListener("change", () => kinds.value && offerAnExample(kinds.value));

  /** @param {string} kind */
  async function offerAnExample(kind) {
    box.value = kind;
    const reply = await askForExample("example", { model: model(), kind, evidence: evidence(), data: dataFor(kind) });
    const wasTypedOver = box.value !== kind;
    if (!reply || wasTypedOver) return;
    box.value = reply.question ?? kind;
    const needsData = start.menu.some((each) => each.name === kind && each.data) && !data.value;
    remark.textContent = needsData ? say("needs-data") : (reply.note ?? "");
    options.open ||= needsData;
  }

  /** @param {string} action @param {object} fields @param {(reply: Record<string, any>) => Node | void} shown */
  async function more(action, fields, shown) {
    const reply = await ask(action, fields);
    extra.replaceChildren((reply.error ? complaint(reply.error) : shown(reply)) ?? "");
  }

  async function solve() {
    remark.textContent = "";
    const fields = {
      model: model(),
      question: box.value,
      order: order.value,
      method: method.value,
      data: dataFor(box.value),
    };
    const reply = await askLatest("solve", fields);
    if (!reply) return;
    solvedIn = fields.model;
    extra.replaceChildren();
    if (reply.error) return result.replaceChildren(html("div", { role: "alert" }, complaint(reply.error)));
    const verified = (/** @type {Record<string, any>} */ { text, complete }) =>
      html("p", { class: `verdict ${complete ? "right" : ""}` }, text);
    const tools = html(
      "div",
      { class: "row" },
      button(say("verify"), () => more("verify", fields, verified)),
      reply.has_costs && button(say("costs"), () => compareOrders(fields)),
      button(say("save-derivation"), () => more("save", fields, (page) => download("derivation.html", page.html))),
    );
    const unused = Object.keys(evidence()).filter((name) => !box.value.includes(name));
    if (unused.length) remark.textContent = `${say("not-in-question")} ${unused.join(", ")}`;
    const notes = reply.warnings.map((/** @type {string} */ each) => html("p", { class: "note" }, each));
    result.replaceChildren(tools, extra, ...notes, typeset(reply.html));
  }

  const options = html(
    "details",
    {},
    html("summary", {}, say("options")),
    html("div", { class: "row" }, labelled(say("order"), order), labelled(say("method"), method)),
    labelled(say("data"), data),
  );

  /** @param {object} fields */
  function compareOrders(fields) {
    options.open = true;
    more("costs", { ...fields, order: order.value }, (costs) => typeset(costs.html));
  }

  const form = html(
    "form",
    {
      onsubmit: (/** @type {Event} */ event) => {
        event.preventDefault();
        solve();
      },
    },
    html(
      "div",
      { class: "row" },
      labelled(say("kinds"), kinds),
      html("div", { class: "grow" }, labelled(say("question"), box)),
      html("button", { class: "main" }, say("solve")),
      offers,
    ),
    remark,
    options,
  );
  return {
    element: html(
      "section",
      { class: "card", "aria-label": say("question") },
      html("h2", {}, say("question")),
      form,
      result,
    ),
    typed: () => ({ question: box.value, order: order.value, method: method.value }),
    put(/** @type {Record<string, string>} */ linked) {
      [box.value, order.value, method.value] = [linked.question ?? "", linked.order ?? "", linked.method ?? ""];
      if (box.value) solve();
    },
    /** A derivation never stays beside another model than its own. */
    outdate() {
      if (solvedIn === null || solvedIn === model()) return;
      solvedIn = null;
      result.replaceChildren(html("p", { class: "note" }, say("model-changed")));
    },
    startAnew() {
      [box.value, order.value, method.value, remark.textContent] = ["", "", "", ""];
      if (model()) offerAnExample("P");
    },
    know(/** @type {import("./settings.js").View} */ { graph, parameters }) {
      const events = graph.nodes.flatMap((node) =>
        node.states.slice(0, MOST_OFFERED).map((state) => `${node.typed}=${state}`),
      );
      names = [...graph.nodes.map((node) => node.typed), ...events, ...parameters];
    },
  };
}
