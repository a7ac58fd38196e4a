// The answers that wait for a person, one at a time. Each mark is saved to review.csv at once.
import { button, complaint, html, labelled } from "./dom.js";
import { post } from "./engine.js";
import { say } from "./settings.js";

export function review() {
  /** @type {Record<string, string>[]} */
  let rows = [];
  let place = 0;
  /** @type {Promise<boolean> | null} */
  let saving = null;
  const list = html("select");
  list.addEventListener("change", () => goTo(list.selectedIndex));
  const heading = html("h2");
  const facts = html("dl");
  const points = html("input", { type: "text", inputmode: "decimal", size: 5 });
  const most = html("span", { class: "note" });
  const comment = html("input", { type: "text" });
  const told = html("div", { "aria-live": "polite" });

  function show() {
    const row = rows[place];
    const waiting = rows.filter((each) => !each.points).length;
    heading.textContent = `${say("problem")} ${row.problem} · ${place + 1} / ${rows.length} · ${waiting} ${say("waiting")}`;
    const names = rows.map((each) => `${each.problem} · ${each.student} · ${each.points || say("waiting")}`);
    list.replaceChildren(...names.map((name) => html("option", {}, name)));
    list.selectedIndex = place;
    const students = [row.student, row.also].filter(Boolean).join("; ");
    const shown = {
      students,
      question: row.question,
      answer: row.answer,
      "read-as": row["read as"],
      key: row.key,
      reason: row.reason,
    };
    const known = Object.entries(shown).filter(([, value]) => value);
    facts.replaceChildren(
      ...known.flatMap(([key, value]) => [html("dt", {}, say(key)), html("dd", { class: `fact-${key}` }, value)]),
    );
    [points.value, comment.value, most.textContent] = [row.points, row.comment, `${say("out-of")} ${row.possible}`];
    points.focus();
    points.select();
  }

  /** Gives whether all that was typed is in the file. */
  async function save() {
    const row = rows[place];
    const entered = { points: points.value, comment: comment.value };
    if (entered.points === row.points && entered.comment.trim() === row.comment) return true;
    const reply = await post("review", { row, ...entered });
    if (reply.changed) {
      Object.assign(row, reply.changed);
      show();
    }
    const problem = reply.changed ? say("changed-meanwhile") : reply.error;
    told.replaceChildren(problem ? complaint(problem) : html("p", { class: "note" }, say("saved")));
    if (problem) points.focus();
    else Object.assign(row, { points: reply.points, comment: entered.comment.trim() });
    return !problem;
  }

  /** Leaving a field and pressing Enter both save. The second waits for the first, and stops if that was refused. */
  function saveOnce() {
    saving ??= save().finally(() => {
      saving = null;
    });
    return saving;
  }

  /** @param {number} wanted */
  async function goTo(wanted) {
    const wasSaved = await (saving ?? true);
    if (!wasSaved || !(await saveOnce())) return;
    place = Math.min(Math.max(wanted, 0), rows.length - 1);
    show();
    if (rows.every((row) => row.points)) told.replaceChildren(html("p", { class: "verdict right" }, say("all-marked")));
  }

  /** @param {number} steps */
  const move = (steps) => goTo(place + steps);

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const steps = { PageDown: 1, PageUp: -1 }[event.key];
    if (!steps) return;
    event.preventDefault();
    move(steps);
  }

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    move(1);
  }

  const form = html(
    "form",
    { onkeydown, onsubmit, onchange: saveOnce, hidden: true },
    html(
      "div",
      { class: "row" },
      labelled(say("points"), points),
      most,
      html("div", { class: "grow" }, labelled(say("comment"), comment)),
    ),
    html(
      "div",
      { class: "row" },
      button(say("previous"), () => move(-1)),
      html("button", { class: "main" }, say("next")),
    ),
    html("p", { class: "note" }, say("review-keys")),
  );
  heading.textContent = say("review");
  post("review", {}).then((reply) => {
    rows = reply.rows ?? [];
    if (!rows.length) return told.replaceChildren(reply.error ? complaint(reply.error) : say("nothing-to-review"));
    place = Math.max(
      0,
      rows.findIndex((row) => !row.points),
    );
    form.hidden = false;
    form.after(labelled(say("go-to"), list));
    show();
  });
  return html("section", { class: "card alone", "aria-label": say("review") }, heading, facts, form, told);
}
