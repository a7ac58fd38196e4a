// What a student has done in practice. It is kept in the browser, and a learning platform is told the score.
import { recall, remember, start } from "./settings.js";

/** @typedef {import("./entries.js").Entered} Entered */
/** @typedef {Entered & {attempts: number, hasSeen: boolean}} Work */
/** @typedef {{student: string, problem: string, variants: Record<string, string>, works: Record<string, Work>, best: Record<string, number>}} Progress */

/** The API of SCORM 1.2, which a platform puts in a window above ours. @returns {any} */
function findPlatform() {
  for (const first of [window, window.opener]) {
    try {
      for (let each = first; each; each = each === each.parent ? null : each.parent) if (each.API) return each.API;
    } catch {
      // A window of another site is none of ours.
    }
  }
  return null;
}

const found = findPlatform();
const platform = found?.LMSInitialize("") === "true" ? found : null;
const learner = platform?.LMSGetValue("cmi.core.student_id") ?? "";
const key = `practice ${start.practice.key} ${learner}`;

/** The platform keeps the best points, so that they follow the student to another browser. */
function keptByThePlatform() {
  try {
    return JSON.parse(platform?.LMSGetValue("cmi.suspend_data") || "{}");
  } catch {
    return {};
  }
}

// Drills draw from a name of the browser's own, so that two students see different ones.
const student = start.practice.title ? learner : Math.random().toString(36).slice(2);
/** @type {Progress} */
export const progress = recall(key, {
  student,
  problem: start.practice.problems[0].id,
  variants: {},
  works: {},
  best: {},
});
for (const [part, points] of Object.entries(keptByThePlatform()))
  progress.best[part] = Math.max(progress.best[part] ?? 0, Number(points) || 0);

export function save() {
  remember(key, progress);
}

/** Each id has numbers of its own, and so answers and points of its own. @param {string} id */
export function changeStudent(id) {
  const { student, variants, works, best } = progress;
  remember(`${key} of ${student.toLowerCase()}`, { variants, works, best });
  const kept = recall(`${key} of ${id.toLowerCase()}`, { variants: {}, works: {}, best: {} });
  Object.assign(progress, kept, { student: id });
  save();
}

/** @param {string} problem @param {string} part @param {string} [variant] */
export function workOn(problem, part, variant = progress.variants[problem] ?? "0") {
  const name = `${part} ${variant}`;
  progress.works[name] ??= { text: "", items: [], attempts: 0, hasSeen: false };
  return progress.works[name];
}

/** @param {import("./settings.js").ListedProblem[]} problems */
export function score(problems = start.practice.problems) {
  const parts = problems.flatMap((problem) => Object.entries(problem.parts));
  const sum = (/** @type {number[]} */ values) => Math.round(100 * values.reduce((a, b) => a + b, 0)) / 100;
  return {
    points: sum(parts.map(([id]) => progress.best[id] ?? 0)),
    most: sum(parts.map(([, points]) => Number(points))),
  };
}

/** @param {string} part @param {number} earned */
export function earn(part, earned) {
  progress.best[part] = Math.max(progress.best[part] ?? 0, earned);
  if (!platform) return;
  const { points, most } = score();
  platform.LMSSetValue("cmi.core.score.raw", String(Math.round((100 * points) / (most || 1))));
  platform.LMSSetValue("cmi.core.lesson_status", points >= most ? "completed" : "incomplete");
  platform.LMSSetValue("cmi.suspend_data", JSON.stringify(progress.best));
  platform.LMSSetValue("cmi.core.exit", "suspend");
  platform.LMSCommit("");
}

addEventListener("pagehide", () => platform?.LMSFinish(""));
