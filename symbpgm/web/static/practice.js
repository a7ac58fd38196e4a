// Practice: a problem, an entry for each of its parts, and the marks, hints and solution.
import { afterAPause, button, complaint, download, html, labelled, typeset } from "./dom.js";
import { ask, latestOnly } from "./engine.js";
import { entry } from "./entries.js";
import { changeStudent, earn, progress, save, score, workOn } from "./progress.js";
import { language, say, start } from "./settings.js";

/** @typedef {import("./settings.js").ListedProblem} ListedProblem */
const { problems, title } = start.practice;

/** @param {ListedProblem} problem */
const nameOf = (problem) => (title ? `${say("problem")} ${problem.id}` : say(`drill-${problem.id}`));

/** @param {ListedProblem} problem @param {string} [variant] */
function answersTo(problem, variant) {
  return Object.fromEntries(Object.keys(problem.parts).map((part) => [part, workOn(problem.id, part, variant).text]));
}

/** The student's own, unless they have answered only a variant for practice. @param {ListedProblem} problem */
function variantToHandIn(problem) {
  const hasOwnAnswers = Object.values(answersTo(problem, "0")).some((text) => text.trim());
  return hasOwnAnswers ? "0" : (progress.variants[problem.id] ?? "0");
}

/** @param {ListedProblem} problem */
function about(problem) {
  return {
    problem: problem.id,
    student: progress.student,
    variant: progress.variants[problem.id] ?? "0",
    answers: answersTo(problem),
  };
}

/** @param {ListedProblem} problem @param {import("./entries.js").Part} part @param {() => void} scored */
function partCard(problem, part, scored) {
  const work = workOn(problem.id, part.id);
  const fields = () => ({ ...about(problem), part: part.id });
  const reading = html("div", { class: "reading", "aria-live": "polite" });
  const verdict = html("div", { "aria-live": "polite" });
  const hints = html("ol", { class: "hints", "aria-live": "polite" });
  const worked = html("div");
  const attempts = html("span", { class: "note" });
  const count = () => attempts.replaceChildren(work.attempts ? `${say("attempts")}: ${work.attempts}` : "");
  const askLatest = latestOnly();

  async function preview() {
    const reply = work.text.trim() && part.entry !== "essay" ? await askLatest("preview", fields()) : { html: "" };
    if (reply) reading.replaceChildren(reply.error ? "" : typeset(reply.html, "span"));
  }

  async function check() {
    const reply = await ask("check", fields());
    if (reply.error) return verdict.replaceChildren(complaint(reply.error));
    const counts = reply.points !== null;
    if (counts) work.attempts += 1;
    if (counts && !work.hasSeen) earn(part.id, Number(reply.points));
    save();
    count();
    scored();
    const note = counts ? work.hasSeen && say("seen-solution") : say("no-attempt");
    const kind = reply.accepted ? "right" : counts ? "wrong" : "";
    verdict.replaceChildren(
      html("div", { class: `verdict ${kind}` }, typeset(reply.html), note && html("p", { class: "note" }, note)),
    );
  }

  async function hint() {
    const reply = await ask("hint", fields());
    if (reply.error) return verdict.replaceChildren(complaint(reply.error));
    const shown = [...hints.querySelectorAll("li")].map((item) => item.dataset.hint);
    const next = [...reply.hints, say("no-more-hints")].find((each) => !shown.includes(each));
    if (next) hints.append(html("li", { "data-hint": next }, typeset(next, "span")));
  }

  async function solution() {
    const reply = await ask("solution", fields());
    work.hasSeen ||= !reply.error;
    save();
    worked.replaceChildren(reply.error ? complaint(reply.error) : typeset(reply.html));
  }

  const previewSoon = afterAPause(preview);
  const input = entry(part, work, (entered) => {
    Object.assign(work, entered);
    save();
    previewSoon();
  });
  input.addEventListener(
    "keydown",
    (/** @type {any} */ event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && check(),
  );
  const actions =
    part.entry === "essay"
      ? html("p", { class: "note" }, say("essay-note"))
      : html(
          "div",
          { class: "row" },
          button(say("check"), check, { class: "main" }),
          button(say("hint"), hint),
          button(say("solution"), solution),
          html("span", { class: "note" }, `${say("points")}: ${problem.parts[part.id]}. ${say("solution-costs")}`),
          attempts,
        );
  count();
  preview();
  return html(
    "section",
    { class: "part", "data-part": part.id },
    part.label && html("h3", {}, `(${part.label})`),
    typeset(part.html),
    input,
    reading,
    actions,
    verdict,
    hints,
    worked,
  );
}

export function practice() {
  const card = html("section", { class: "card", "aria-label": say("problem") });
  const total = html("p", { class: "score" });
  const buttons = problems.map((problem) => button(nameOf(problem), () => open(problem)));
  const chosen = () => problems.find((problem) => problem.id === progress.problem) ?? problems[0];
  const askLatest = latestOnly();

  function scored() {
    total.textContent = `${say("score")}: ${score().points} / ${score().most}`;
    for (const [place, problem] of problems.entries()) {
      const { points, most } = score([problem]);
      buttons[place].setAttribute("aria-current", String(problem === chosen()));
      buttons[place].replaceChildren(
        nameOf(problem),
        most > 0 && points >= most ? html("span", { role: "img", "aria-label": say("solved") }, "✓") : "",
      );
    }
  }

  /** @param {ListedProblem} problem @param {string} number */
  function vary(problem, number) {
    progress.variants[problem.id] = number;
    open(problem);
  }

  /** @param {ListedProblem} problem */
  async function open(problem) {
    progress.problem = problem.id;
    save();
    scored();
    const number = Number(progress.variants[problem.id] ?? 0);
    const another = problem.varies && button(say("another"), () => vary(problem, String(number + 1)));
    const own = Boolean(title && number) && button(say("own-variant"), () => vary(problem, "0"));
    const hadFocus = card.contains(document.activeElement);
    card.replaceChildren(
      html(
        "div",
        { class: "row spread" },
        html("h2", {}, nameOf(problem)),
        html("div", { class: "row" }, own, another),
      ),
    );
    if (hadFocus && another) another.focus();
    const reply = await askLatest("problem", about(problem));
    if (!reply) return;
    if (reply.error) return card.append(complaint(reply.error));
    card.append(
      reply.note && html("p", { class: "verdict" }, typeset(reply.note, "span")),
      typeset(reply.html),
      ...reply.parts.map((/** @type {import("./entries.js").Part} */ part) => partCard(problem, part, scored)),
    );
  }

  async function downloadAnswers() {
    const reply = await ask("answer-file", {
      student: progress.student,
      variants: Object.fromEntries(problems.map((problem) => [problem.id, variantToHandIn(problem)])),
      answers: Object.assign({}, ...problems.map((problem) => answersTo(problem, variantToHandIn(problem)))),
    });
    if (reply.error) card.append(complaint(reply.error));
    else download("answers.txt", reply.text);
  }

  const student = html("input", { type: "text", value: progress.student });
  student.addEventListener("change", () => {
    changeStudent(student.value.trim());
    open(chosen());
  });
  const side = html(
    "section",
    { class: "card side", "aria-label": say("problems") },
    html("h2", {}, title || say("problems")),
    title && typeset(start.practice.about[language()]),
    title && labelled(say("student"), student),
    html("div", { class: "list" }, ...buttons),
    total,
    title && button(say("download"), downloadAnswers),
  );
  open(chosen());
  return html("div", { class: "two narrow-first" }, side, card);
}
