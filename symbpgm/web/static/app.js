// The frame of the page: its header, its three views, and the engine's progress.
import { button, choices, html } from "./dom.js";
import { state, stop } from "./engine.js";
import { practice } from "./practice.js";
import { review } from "./review.js";
import { language, recall, remember, say, start } from "./settings.js";
import { workbench } from "./workbench.js";

/** @type {Record<string, () => HTMLElement>} */
const VIEWS = start.has_review ? { workbench, practice, review } : { workbench, practice };

function firstView() {
  if (location.hash.includes("model=") || start.has_own_model) return "workbench";
  if (start.has_review) return "review";
  return start.practice.title ? "practice" : recall("view", "workbench");
}

let current = firstView() in VIEWS ? firstView() : "workbench";

/** @param {HTMLElement} offline */
function engineStatus(offline) {
  const bar = html("progress", { max: 1, "aria-label": say("loading") });
  const words = html("span");
  const stopper = button(say("stop"), stop);
  const status = html("div", { class: "status", role: "status" }, words, bar, stopper);
  state.changed = () => {
    const isLoading = state.loaded < 1;
    status.hidden = !isLoading && state.pending === 0;
    stopper.hidden = isLoading;
    offline.hidden = !state.worksOffline;
    words.textContent = say(isLoading ? "loading" : "working");
    if (isLoading) bar.value = state.loaded;
    else bar.removeAttribute("value");
  };
  state.changed();
  return status;
}

function applyTheme() {
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  document.documentElement.dataset.theme = recall("theme", preferred);
}

function switchTheme() {
  remember("theme", document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  applyTheme();
}

function switchLanguage() {
  remember("language", language() === "en" ? "zh" : "en");
  draw();
  document.getElementById("language")?.focus();
}

function draw() {
  document.documentElement.lang = language();
  const main = html("main");
  /** A view is made once, so that what was typed in it stays. @type {Record<string, HTMLElement>} */
  const made = {};
  const open = (/** @type {string} */ name) => {
    current = name;
    remember("view", name);
    made[name] ??= VIEWS[name]();
    main.replaceChildren(made[name]);
  };
  const tabs = choices(
    say("views"),
    Object.keys(VIEWS).map((name) => [name, say(name)]),
    open,
  );
  const header = html(
    "header",
    { class: "top" },
    html("div", { class: "brand" }, html("h1", {}, "symbpgm"), html("p", {}, say("tagline"))),
    html("nav", {}, tabs.element),
    html(
      "div",
      { class: "row" },
      button(say("other-language"), switchLanguage, { id: "language" }),
      button("◐", switchTheme, { "aria-label": say("theme"), title: say("theme") }),
    ),
  );
  const offline = html("span", { class: "offline" }, say("works-offline"));
  const licences = start.engine === "browser" && html("a", { href: "engine/licences.txt" }, say("licences"));
  const footer = html("footer", { class: "note" }, say("private"), offline, licences);
  document.body.replaceChildren(header, main, footer, engineStatus(offline));
  tabs.show(current);
  open(current);
}

addEventListener("hashchange", () => {
  current = "workbench";
  draw();
});
applyTheme();
draw();
