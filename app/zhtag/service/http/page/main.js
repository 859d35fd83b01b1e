import { WORDS } from "./words.js";

const HUES = { PER: 210, LOC: 140, ORG: 30 };
const $ = (id) => document.getElementById(id);
let chinese = navigator.language.startsWith("zh");
let heads = null;
let pending = null;
let timer = null;

const say = (key) => WORDS[key][Number(chinese)];

function translate() {
  document.documentElement.lang = chinese ? "zh" : "en";
  for (const node of document.querySelectorAll("[data-say]")) node.textContent = say(node.dataset.say);
}

async function call(route, body, signal) {
  const headers = { "Content-Type": "application/json" };
  if ($("key").value) headers.Authorization = `Bearer ${$("key").value}`;
  const reply = await fetch(route, { method: body ? "POST" : "GET", body, headers, signal });
  if (reply.status === 401) $("key-box").hidden = false;
  const content = await reply.json();
  if (!reply.ok) throw new Error(content.error.message);
  return content;
}

async function loadHeads(signal) {
  heads = (await call("info", null, signal)).heads;
  for (const [id, kind] of [["granularity", "words"], ["schema", "entities"]]) {
    const names = Object.keys(heads).filter((name) => heads[name].kind === kind);
    $(id).replaceChildren(...names.map((name) => new Option(name)));
    $(id).parentElement.hidden = !names.length;
  }
}

function request() {
  const [granularity, schema] = [$("granularity").value || undefined, $("schema").value || undefined];
  // JavaScript indexes strings in UTF-16, where an emoji takes two places.
  const body = { text: $("text").value, granularity, schema, offsets: "utf16" };
  const lines = $("dictionary").value.split("\n").filter((line) => line.trim());
  if (lines.length) {
    body.dictionary = lines.map((line) => {
      const [text, pos, label] = line.split(/[|｜\t]/).map((part) => part.trim());
      return pos || label ? { text, pos: pos || undefined, label: label || undefined } : text;
    });
    body.dictionary_mode = $("soft").checked ? "soft" : "force";
  }
  if (!schema) body.pos = "pos" in heads;
  return [granularity && schema ? "analyze" : schema ? "ner" : "segment", JSON.stringify(body)];
}

function showCommand(route, body) {
  const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const key = $("key-box").hidden ? "" : ' -H "Authorization: Bearer $ZHTAG_API_KEY"';
  const url = quoted(new URL(route, location).href);
  $("curl").textContent = `curl ${url} -H 'Content-Type: application/json'${key} \\\n  -d ${quoted(body)}`;
}

// Only textContent and text nodes below: markup in the text must stay text.
function showEntities(text, entities) {
  const shown = new DocumentFragment();
  let reached = 0;
  for (const { start, end, label, score } of entities) {
    const mark = document.createElement("mark");
    mark.textContent = text.slice(start, end);
    mark.dataset.note = `${label} ${score.toFixed(2)}`;
    const hue = HUES[label] ?? [...label].reduce((sum, each) => (sum * 31 + each.codePointAt(0)) % 360, 80);
    mark.style.setProperty("--hue", hue);
    shown.append(text.slice(reached, start), mark);
    reached = end;
  }
  shown.append(text.slice(reached));
  $("entities").replaceChildren(shown);
}

function showWords({ words = [], pos = [] }) {
  const shown = new DocumentFragment();
  words.forEach((word, index) => {
    const node = shown.appendChild(document.createElement("span"));
    node.textContent = word;
    node.dataset.pos = pos[index] ?? "";
  });
  $("words").replaceChildren(shown);
}

async function update() {
  pending?.abort();
  const { signal } = (pending = new AbortController());
  let [text, result, message] = ["", {}, ""];
  try {
    if (!heads) await loadHeads(signal);
    const [route, body] = request();
    showCommand(route, body);
    const sent = $("text").value;
    [result, text] = [await call(route, body, signal), sent];
  } catch (error) {
    if (signal.aborted) return;
    message = error instanceof TypeError ? say("unreachable") : error.message;
  }
  $("error").textContent = message;
  $("error").hidden = !message;
  showEntities(text, result.entities ?? []);
  showWords(result);
}

$("form").addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(update, 200);
});
$("form").addEventListener("submit", (event) => event.preventDefault());
$("language").addEventListener("click", () => {
  chinese = !chinese;
  translate();
});
translate();
update();
