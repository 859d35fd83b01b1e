import { call, command } from "./api.js";
import { readEntries } from "./dictionary.js";
import { showResults } from "./results.js";
import { Failure, language, say } from "./words.js";

const $ = (id) => document.getElementById(id);
let info = null;
let requests = {}; // By name: [route, fields].
let results = {};
let failure = null;
let composing = false;
let pending = null;
let timer = null;

function render() {
  document.documentElement.lang = language.chinese ? "zh" : "en";
  for (const node of document.querySelectorAll("[data-say]")) node.textContent = say(node.dataset.say);
  showBusy($("results").ariaBusy === "true");
  $("failure").hidden = $("error").hidden = !failure;
  $("error").textContent = failure ? say(failure.key, ...failure.values) : "";
  $("detail").textContent = failure?.detail ?? "";
  $("details").hidden = !failure?.detail;
  showResults(results);
  showCommand();
}

function showBusy(busy) {
  $("results").ariaBusy = String(busy);
  $("status").textContent = busy ? say("working") : "";
}

function showCommand() {
  const request = requests[$("route").value];
  $("curl").textContent = request ? command(...request, !$("key-box").hidden) : "";
  $("copy").textContent = say("copy");
}

// Rules first, then the model's main head: the order in which they win an overlap.
function everySchema() {
  const names = Object.keys(info.schemas);
  return [...new Set(["pii", "values", names.includes("ner") ? "ner" : names[0]])];
}

function showChoices() {
  const words = Object.keys(info.heads).filter((name) => info.heads[name].kind === "words");
  $("granularity").replaceChildren(...words.map((name) => new Option(name)));
  $("granularity").parentElement.hidden = !words.length;
  $("words").parentElement.hidden = $("index").parentElement.hidden = !words.length;
  const all = new Option(everySchema().join(" + "), everySchema().join());
  $("schema").replaceChildren(all, ...Object.keys(info.schemas).map((name) => new Option(name)));
  const routes = words.length ? { main: "/analyze", index: "/segment" } : { main: "/ner" };
  const options = Object.entries({ ...routes, redact: "/redact" }).map(([name, route]) => new Option(route, name));
  $("route").replaceChildren(...options);
}

function readForm() {
  // JavaScript indexes strings in UTF-16, where an emoji takes two places.
  const common = { text: $("text").value, offsets: "utf16" };
  const dictionary = readEntries($("dictionary").value);
  if (dictionary.length) Object.assign(common, { dictionary, dictionary_mode: $("soft").checked ? "soft" : "force" });
  const [granularity, schema] = [$("granularity").value, $("schema").value.split(",")];
  const personal = ["pii", "ner"].filter((name) => name in info.schemas);
  const redact = ["redact", { ...common, schema: personal, mode: $("mode").value }];
  if (!granularity) return { main: ["ner", { ...common, schema }], redact };
  const index = ["segment", { ...common, granularity: "index", terms: true }];
  return { main: ["analyze", { ...common, granularity, schema }], index, redact };
}

// What is shown no longer belongs to the form, and what is under way is no longer wanted.
function outdate() {
  clearTimeout(timer);
  pending?.abort();
  showBusy(true);
}

async function update() {
  outdate();
  const { signal } = (pending = new AbortController());
  const ask = (route, fields) => call(route, fields, $("key").value, signal);
  try {
    requests = {};
    if (!info) {
      info = await ask("info");
      showChoices();
    }
    requests = readForm();
    showCommand();
    const replies = Object.entries(requests).map(async ([name, request]) => [name, await ask(...request)]);
    results = { text: $("text").value, ...Object.fromEntries(await Promise.all(replies)) };
    failure = null;
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Failure)) throw error;
    [results, failure] = [{}, error];
    if (["keyNeeded", "keyWrong"].includes(failure.key)) $("key-box").hidden = false;
  }
  showBusy(false);
  render();
}

function updateSoon() {
  outdate();
  if (!composing) timer = setTimeout(update, 200);
}

async function copyCommand() {
  try {
    await navigator.clipboard.writeText($("curl").textContent);
  } catch {
    // A page served over plain HTTP from another machine has no navigator.clipboard.
    getSelection().selectAllChildren($("curl"));
    if (!document.execCommand("copy")) return;
  }
  $("copy").textContent = say("copied");
}

$("form").addEventListener("input", updateSoon);
// An input method keeps its pinyin in the box until a word is chosen.
for (const [type, state] of [["compositionstart", true], ["compositionend", false]]) {
  $("form").addEventListener(type, () => {
    composing = state;
    updateSoon();
  });
}
$("form").addEventListener("submit", (event) => event.preventDefault());
$("retry").addEventListener("click", update);
$("route").addEventListener("change", showCommand);
$("copy").addEventListener("click", copyCommand);
$("language").addEventListener("click", () => {
  language.chinese = !language.chinese;
  render();
});
render();
update();
