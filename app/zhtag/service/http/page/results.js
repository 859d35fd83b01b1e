// Showing the service's replies.
import { $, element } from "./dom.js";
import { LABELS, PARTS_OF_SPEECH } from "./labels.js";
import { showItems, showText } from "./parts.js";
import { pick, say } from "./words.js";

const HUES = { PER: 210, LOC: 140, ORG: 30 };
const MOST_LINES_NAMED = 10;
const meaning = (table, code) => (Object.hasOwn(table, code) ? pick(table[code]) : "");

function showLegend(id, table, codes) {
  const known = [...new Set(codes)].filter((code) => meaning(table, code));
  $(id).replaceChildren(...known.map((code) => {
    const pair = element("div");
    pair.append(element("dt", code), element("dd", meaning(table, code)));
    return pair;
  }));
}

function mark({ text, label }, note) {
  const node = element("mark", text);
  node.dataset.note = note;
  node.title = meaning(LABELS, label);
  const hash = [...label].reduce((sum, each) => (sum * 31 + each.codePointAt(0)) % 360, 80);
  node.style.setProperty("--hue", Object.hasOwn(HUES, label) ? HUES[label] : hash);
  return node;
}

// A score is said in words, and only where there is doubt. After PHONE, a bare 1.00 would pass for a value.
function entityNote({ label, score, value }) {
  if (value) return `${label} = ${value}`;
  const percent = Math.round(100 * score);
  return percent < 100 ? say("sure", label, percent) : label;
}

export function showRedaction(text, reply) {
  const entities = reply?.entities ?? [];
  showText("redacted", reply?.text ?? "");
  showText("replaced", reply ? text : "", entities, (entity) => mark(entity, meaning(LABELS, entity.label) || entity.label));
  $("replaced-count").textContent = reply && text ? say(entities.length ? "replaced" : "noneReplaced", entities.length) : "";
}

export function showAnalysis(text, reply) {
  const { entities = [], words = [], pos } = reply ?? {};
  showText("entities", reply ? text : "", entities, (entity) => mark(entity, entityNote(entity)));
  showLegend("labels", LABELS, entities.map((entity) => entity.label));
  showItems("words", words, (word, index) => {
    const chip = element("span", word);
    if (pos) chip.dataset.pos = pos[index];
    if (pos) chip.title = meaning(PARTS_OF_SPEECH, pos[index]);
    return chip;
  });
  showLegend("tags", PARTS_OF_SPEECH, pos ?? []);
}

export function showIndex(reply) {
  showItems("index", reply?.words ?? [], (word, index) => {
    const chip = element("span", word);
    if (reply.terms[index] !== word) chip.dataset.term = reply.terms[index];
    return chip;
  });
}

export function showUnmatched(lines = []) {
  const messages = lines.slice(0, MOST_LINES_NAMED).map(({ reason, number }) => say(reason, number));
  if (lines.length > MOST_LINES_NAMED) messages.push(say("moreUnmatched", lines.length - MOST_LINES_NAMED));
  $("unmatched").textContent = messages.join("\n");
}
