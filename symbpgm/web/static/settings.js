// What the page was started with, its words, and what it remembers in the browser.

/** @typedef {{name: string, typed: string, states: string[], x: number, y: number, shape?: string}} GraphNode */
/** @typedef {{nodes: GraphNode[], edges: string[][], directed: boolean}} Graph */
/** @typedef {{title: string, down: string[], columns: string[], rows: {states: string[], cells: string[]}[]}} Grid */
/** @typedef {{graph: Graph, tables: Grid[], parameters: string[]}} View */
/** @typedef {{id: string, varies: boolean, parts: Record<string, string>}} ListedProblem */
/**
 * @type {{engine: "server" | "browser", lang: string, words: Record<string, Record<string, string>>,
 *   examples: Record<string, string>, menu: {name: string, topic: string, chief: boolean, data: boolean}[],
 *   model: string, has_own_model: boolean, view: View, has_review: boolean,
 *   practice: {title: string, key: string, problems: ListedProblem[], about: Record<string, string>}}}
 */
export const start = await (await fetch("start.json")).json();

/** @type {Map<string, string>} */
const thisVisit = new Map();

/** @template T @param {string} key @param {T} otherwise @returns {T} */
export function recall(key, otherwise) {
  try {
    return JSON.parse(thisVisit.get(key) ?? localStorage.getItem(`symbpgm ${key}`) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** @param {string} key @param {unknown} value */
export function remember(key, value) {
  const text = JSON.stringify(value);
  thisVisit.set(key, text);
  try {
    localStorage.setItem(`symbpgm ${key}`, text);
  } catch {
    // A private window or a full store keeps it for this visit alone.
  }
}

export function language() {
  return recall("language", start.lang || (navigator.language.startsWith("zh") ? "zh" : "en"));
}

/** @param {string} key */
export function say(key) {
  return start.words[language()][key] ?? key;
}
