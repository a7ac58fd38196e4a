// The model's tables as grids. An entry that the engine refuses stays in its cell, with the reason under the table.
import { complaint, html } from "./dom.js";

/** @typedef {import("./settings.js").Grid} Grid */

/** @param {Grid} table @param {(title: string, cells: string[]) => Promise<string>} change */
function grid(table, change) {
  const reason = html("div", { "aria-live": "polite" });
  const rows = table.rows.map(({ states, cells }) => {
    const inputs = cells.map((value, place) => {
      const name = `${table.title} ${[...states, table.columns[place]].join(", ")}`;
      return html("td", {}, html("input", { type: "text", value, size: 7, "aria-label": name }));
    });
    return html("tr", {}, ...states.map((state) => html("th", { scope: "row" }, state)), ...inputs);
  });
  const titles = [...table.down, ...table.columns].map((title) => html("th", { scope: "col" }, title));
  const element = html(
    "table",
    {},
    html("caption", {}, table.title),
    html("thead", {}, html("tr", {}, ...titles)),
    html("tbody", {}, ...rows),
  );
  element.addEventListener("change", async () => {
    const error = await change(
      table.title,
      [...element.querySelectorAll("input")].map((input) => input.value),
    );
    reason.replaceChildren(...(error ? [complaint(error)] : []));
  });
  return html("div", {}, element, reason);
}

/** @param {Grid} table */
const shapeOf = (table) => JSON.stringify([table.title, table.columns, table.rows.map((row) => row.states)]);

/** @param {HTMLElement} holder @param {Grid[]} tables @param {(title: string, cells: string[]) => Promise<string>} change */
export function grids(holder, tables, change) {
  const shape = tables.map(shapeOf).join();
  if (holder.dataset.shape !== shape) {
    holder.dataset.shape = shape;
    holder.replaceChildren(...tables.map((table) => grid(table, change)));
    return;
  }
  // The cells are filled in place, so that the one being typed in keeps its focus.
  const values = tables.flatMap((table) => table.rows.flatMap((row) => row.cells));
  for (const [place, input] of [...holder.querySelectorAll("input")].entries()) {
    const isBeingTyped =
      input === document.activeElement && input.value !== input.defaultValue && values[place] === input.defaultValue;
    input.defaultValue = values[place];
    if (!isBeingTyped) input.value = values[place];
  }
  for (const error of holder.querySelectorAll(".error")) error.remove();
}
