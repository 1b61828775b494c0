// The one cluster that is highlighted everywhere. Any element with `data-cluster` selects its cluster when clicked,
// and fades while another is selected.
import { button, html } from "./dom";

let selected: string | null = null;
const listeners: (() => void)[] = [];

export function selectedCluster() {
  return selected;
}

export function onSelection(listener: () => void) {
  listeners.push(listener);
}

/** Brings the elements in `root` up to date. One that concerns two clusters names the second in `data-partner`. */
export function showSelection(root: ParentNode) {
  for (const element of root.querySelectorAll<HTMLElement | SVGElement>("[data-cluster]")) {
    const chosen = selected === element.dataset.cluster || selected === element.dataset.partner;
    element.classList.toggle("selected", chosen);
    // An attribute and not a class, so that a saved figure keeps the highlight.
    if (element instanceof SVGElement) element.setAttribute("opacity", selected === null || chosen ? "1" : "0.25");
  }
}

/** Selecting the selected cluster clears the selection. */
export function toggleCluster(cluster: string | null) {
  selected = cluster === selected ? null : cluster;
  showSelection(document);
  for (const listener of listeners) listener();
}

/** Stays in sight while a cluster is selected, to say why the rest has faded. */
export function selectionNote() {
  const name = html("span", {});
  const note = html(
    "div",
    { id: "selection", hidden: "" },
    name,
    button("Show all", () => toggleCluster(null)),
  );
  onSelection(() => {
    note.hidden = selected === null;
    name.textContent = `Cluster ${selected ?? ""} is highlighted`;
  });
  return note;
}

export function listenForSelection() {
  document.addEventListener("click", ({ target }) => {
    const cluster = target instanceof Element ? target.closest("[data-cluster]")?.getAttribute("data-cluster") : null;
    if (cluster != null) toggleCluster(cluster);
  });
  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") toggleCluster(null);
  });
}
