// Making elements. Text is always set as text; only `typeset` takes HTML, and that comes from the engine, which escapes it.

/** @typedef {Record<string, string | number | boolean | null | ((event: any) => unknown)>} Attributes */
/** @typedef {Node | string | null | false} Child */

/** @template {Element} T @param {T} element @param {Attributes} attributes @param {Child[]} children */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== null && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

/** @template {keyof HTMLElementTagNameMap} K @param {K} tag @param {Attributes} attributes @param {Child[]} children */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** @template {keyof SVGElementTagNameMap} K @param {K} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} markup @param {"div" | "span"} tag */
export function typeset(markup, tag = "div") {
  const element = html(tag, { class: "typeset" });
  element.innerHTML = markup;
  // What may scroll sideways must be within reach of the keyboard.
  for (const wide of element.querySelectorAll(".table, .formula, pre")) wide.setAttribute("tabindex", "0");
  return element;
}

/** @param {string} label @param {() => unknown} action @param {Attributes} attributes */
export function button(label, action, attributes = {}) {
  return html("button", { type: "button", onclick: action, ...attributes }, label);
}

/** @param {string} label @param {HTMLElement} control */
export function labelled(label, control) {
  return html("label", {}, html("span", {}, label), control);
}

/** @param {string} message */
export function complaint(message) {
  return html("pre", { class: "error" }, message.charAt(0).toUpperCase() + message.slice(1));
}

/** A row of buttons of which one is pressed. @param {string} name @param {[string, string][]} options @param {(value: string) => void} choose */
export function choices(name, options, choose) {
  const group = html("div", { class: "choices", role: "group", "aria-label": name });
  /** @param {string} chosen */
  function show(chosen) {
    for (const each of group.querySelectorAll("button"))
      each.setAttribute("aria-pressed", String(each.value === chosen));
  }
  for (const [value, label] of options) {
    const press = () => {
      show(value);
      choose(value);
    };
    group.append(button(label, press, { value, "aria-pressed": "false" }));
  }
  return { element: group, show };
}

/** @param {string} name @param {string} content */
export function download(name, content) {
  const address = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  html("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** The action, put off until the typing pauses. @param {() => unknown} action */
export function afterAPause(action) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = window.setTimeout(action, 300);
  };
}
