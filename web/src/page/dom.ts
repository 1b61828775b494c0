// Builds elements. Strings only ever become text nodes and attribute values, so a name cannot act as markup.

/** A falsy child is left out, so that `condition && element` can stand in a list. */
export type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number | undefined | ((event: Event) => void)>;

function fill<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined) element.setAttribute(name, String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/** An attribute whose value is a function listens to the event of that name. */
export function html<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes: Attributes, ...children: Child[]) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(tag: Tag, attributes: Attributes, ...children: Child[]) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** A sentence in which no line breaks inside the name of an option. */
export function prose(text: string) {
  const parts = text
    .split(/(--[a-z][a-z-]*)/)
    .map((part, at) => (at % 2 ? html("span", { class: "option" }, part) : part));
  return html("span", {}, ...parts);
}

export function button(label: string, click: () => void, attributes: Attributes = {}) {
  return html("button", { type: "button", click, ...attributes }, label);
}

/** Buttons of which one is pressed. `press` changes which, without calling `choose`. */
export function choices<Choice extends string>(name: string, all: Choice[], choose: (choice: Choice) => void) {
  const buttons = all.map((choice) =>
    button(choice, () => {
      press(choice);
      choose(choice);
    }),
  );
  function press(choice: Choice | undefined) {
    buttons.forEach((each, position) => each.setAttribute("aria-pressed", String(all[position] === choice)));
  }
  press(all[0]);
  return { element: html("div", { class: "choices", role: "group", "aria-label": name }, ...buttons), press };
}
