// Showing replies. Only textContent and text nodes: markup in the text must stay text.
import { LABELS, PARTS_OF_SPEECH } from "./labels.js";
import { pick } from "./words.js";

const HUES = { PER: 210, LOC: 140, ORG: 30 };
const $ = (id) => document.getElementById(id);
const element = (name, textContent) => Object.assign(document.createElement(name), { textContent });
const meaning = (table, code) => (Object.hasOwn(table, code) ? pick(table[code]) : "");

function show(id, nodes) {
  const shown = new DocumentFragment();
  for (const node of nodes) shown.append(node);
  $(id).replaceChildren(shown);
}

function showLegend(id, table, codes) {
  const known = [...new Set(codes)].filter((code) => meaning(table, code));
  show(id, known.map((code) => {
    const pair = element("div", "");
    pair.append(element("dt", code), element("dd", meaning(table, code)));
    return pair;
  }));
}

function showEntities(text, entities) {
  const nodes = [];
  let reached = 0;
  for (const { start, end, label, score, value } of entities) {
    const mark = element("mark", text.slice(start, end));
    mark.dataset.note = value ? `${label} = ${value}` : `${label} ${score.toFixed(2)}`;
    mark.title = meaning(LABELS, label);
    const hash = [...label].reduce((sum, each) => (sum * 31 + each.codePointAt(0)) % 360, 80);
    mark.style.setProperty("--hue", Object.hasOwn(HUES, label) ? HUES[label] : hash);
    nodes.push(text.slice(reached, start), mark);
    reached = end;
  }
  show("entities", [...nodes, text.slice(reached)]);
  showLegend("labels", LABELS, entities.map((entity) => entity.label));
}

function showWords(id, { words = [], pos, terms }) {
  show(id, words.map((word, index) => {
    const chip = element("span", word);
    if (pos) [chip.dataset.pos, chip.title] = [pos[index], meaning(PARTS_OF_SPEECH, pos[index])];
    if (terms && terms[index] !== word) chip.dataset.term = terms[index];
    return chip;
  }));
}

export function showResults({ text = "", main = {}, index = {}, redact = {} }) {
  showEntities(text, main.entities ?? []);
  showWords("words", main);
  showLegend("tags", PARTS_OF_SPEECH, main.pos ?? []);
  showWords("index", index);
  $("redacted").textContent = redact.text ?? "";
}
