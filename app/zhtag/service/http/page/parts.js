// Showing a long result one part at a time. A hundred thousand words at once would freeze the tab.
import { $, element } from "./dom.js";
import { say } from "./words.js";

const CHARACTERS = 2000;
const ITEMS = 500;
const shown = new Map(); // The part of each result, which stays when the result changes.

// `build` gives the nodes of one part.
export function showParts(id, count, build) {
  const part = Math.max(Math.min(shown.get(id) ?? 0, count - 1), 0);
  $(id).replaceChildren(...(count ? build(part) : []));
  $(`${id}-pager`)?.remove();
  if (count < 2) return shown.delete(id);

  function button(name, target) {
    const node = Object.assign(element("button", say(name)), { name, disabled: target < 0 || target >= count });
    node.addEventListener("click", () => {
      shown.set(id, target);
      showParts(id, count, build);
      $(id).scrollTop = 0;
      $(`${id}-pager`).children.namedItem(name).focus();
    });
    return node;
  }
  const pager = Object.assign(element("div"), { id: `${id}-pager`, className: "pager" });
  pager.append(button("previous", part - 1), button("next", part + 1), element("span", say("part", part + 1, count)));
  $(id).after(pager);
}

export function showItems(id, items, build) {
  showParts(id, Math.ceil(items.length / ITEMS), (part) => {
    const first = part * ITEMS;
    return items.slice(first, first + ITEMS).map((item, index) => build(item, first + index));
  });
}

// `spans` are in order, each with a start and an end. `mark` gives the node that stands for one.
export function showText(id, text, spans = [], mark = null) {
  const bounds = partBounds(text, spans);
  showParts(id, bounds.length - 1, (part) => {
    const [from, to] = bounds.slice(part, part + 2);
    const nodes = [];
    let reached = from;
    for (const span of spans.filter(({ start }) => from <= start && start < to)) {
      nodes.push(text.slice(reached, span.start), mark(span));
      reached = span.end;
    }
    return [...nodes, text.slice(reached, to)];
  });
}

// No part ends inside a span, or between the two halves of an emoji.
function partBounds(text, spans) {
  const bounds = [0];
  while (bounds.at(-1) < text.length) {
    let bound = Math.min(bounds.at(-1) + CHARACTERS, text.length);
    if (text.codePointAt(bound - 1) > 0xffff) bound += 1;
    bounds.push(spans.find(({ start, end }) => start < bound && bound < end)?.end ?? bound);
  }
  return bounds;
}
