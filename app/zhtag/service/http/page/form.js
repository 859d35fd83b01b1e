// The menus that depend on the model, and the requests that the form stands for.
import { VISIBLE } from "./dictionary.js";
import { $ } from "./dom.js";
import { canSay } from "./words.js";

// A head that the page has no words for goes by its name.
function fillMenu(id, values) {
  $(id).replaceChildren(...values.map((value) => {
    const option = new Option(value, value);
    if (canSay(`${id}.${value}`)) option.dataset.say = `${id}.${value}`;
    return option;
  }));
}

const headsOf = (info, kind) => Object.keys(info.heads).filter((name) => info.heads[name].kind === kind);

// As a list, which is empty if the model finds no entities.
function mainEntityHead(info) {
  const heads = headsOf(info, "entities");
  return heads.includes("ner") ? ["ner"] : heads.slice(0, 1);
}

export function showChoices(info) {
  const wordHeads = headsOf(info, "words");
  fillMenu("granularity", wordHeads);
  fillMenu("schema", ["*", ...Object.keys(info.schemas)]);
  fillMenu("route", ["analysis", ...(wordHeads.length ? ["index"] : []), "redaction", "restoration"]);
  $("word-section").hidden = !wordHeads.length;
}

function listed(id) {
  const lines = $(id).value.split("\n").filter((line) => VISIBLE.test(line));
  return lines.length ? lines.map((line) => line.trim()) : undefined;
}

// Each has a route and fields. `mapping` has the stand-ins that must keep their meaning.
export function readRequests(info, entries, mapping) {
  // JavaScript indexes strings in UTF-16, where an emoji takes two places.
  const common = { text: $("text").value, offsets: "utf16" };
  if (entries.length) Object.assign(common, { dictionary: entries, dictionary_mode: $("dictionary-mode").value });

  const mode = $("mode").value;
  const personal = { schema: ["pii", ...mainEntityHead(info)], mode, hide: listed("hide"), keep: listed("keep") };
  if (mode === "pseudonym" && Object.keys(mapping).length) personal.mapping = mapping;
  const redaction = { route: "redact", fields: { ...common, ...personal } };

  const schema = $("schema").value === "*" ? ["pii", "values", ...mainEntityHead(info)] : [$("schema").value];
  const granularity = $("granularity").value;
  if (!granularity) return { redaction, analysis: { route: "ner", fields: { ...common, schema } } };
  return {
    redaction,
    analysis: { route: "analyze", fields: { ...common, granularity, schema, terms: true } },
    index: { route: "segment", fields: { ...common, granularity: "index", terms: true } },
  };
}
