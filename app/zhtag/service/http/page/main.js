// Asking the service whenever the form changes, and showing what it says.
import { call } from "./api.js";
import { copyOnClick } from "./clipboard.js";
import { command, showCommand } from "./curl.js";
import { readLines } from "./dictionary.js";
import { $ } from "./dom.js";
import { readRequests, showChoices } from "./form.js";
import { restoreRequest, showRestoration, standIns } from "./restoring.js";
import { showAnalysis, showIndex, showRedaction, showUnmatched } from "./results.js";
import { findUnmatched } from "./unmatched.js";
import { Failure, language, say } from "./words.js";

const TYPING_PAUSE = 200; // Milliseconds.
// Each step's reply fills these boxes. The steps go in this order, one at a time: together, the requests for a
// long text would overfill the service's queue.
const STEPS = {
  redaction: { boxes: ["redacted", "replaced"], show: (reply) => showRedaction(text, reply) },
  restoration: { boxes: ["restored"], show: showRestoration },
  analysis: { boxes: ["entities", "words"], show: (reply) => showAnalysis(text, reply) },
  index: { boxes: ["index"], show: showIndex },
  unmatched: { boxes: ["unmatched"], show: showUnmatched },
};

let info = null;
let text = ""; // The one that the replies are for.
let requests = {};
const replies = {};
const outdated = new Set(); // The steps whose replies no longer belong to the form.
let failure = null;
let composing = false;
let pending = null;
let timer = null;

function wholeCommand() {
  const request = requests[$("route").value];
  return request ? command(request, !$("key-box").hidden) : "";
}

function showState() {
  $("form").ariaBusy = String(outdated.size > 0);
  $("status").textContent = outdated.size ? say("working") : "";
  for (const [step, { boxes }] of Object.entries(STEPS)) {
    for (const id of boxes) $(id).ariaBusy = String(outdated.has(step));
  }
  $("copy-redacted").disabled = outdated.has("redaction") || !replies.redaction?.text;
  $("copy-restored").disabled = outdated.has("restoration") || !replies.restoration?.text;
  $("failure").hidden = !failure;
  $("error").textContent = failure ? say(failure.key, ...failure.values) : "";
  $("detail").textContent = failure?.detail ?? "";
  $("details").hidden = !failure?.detail;
}

function showWording() {
  document.documentElement.lang = language.chinese ? "zh" : "en";
  for (const node of document.querySelectorAll("[data-say]")) node.textContent = say(node.dataset.say);
  $("model").textContent = info ? say("model", info.model, info.terms) : "";
}

function finish(step, reply) {
  replies[step] = reply;
  outdated.delete(step);
  STEPS[step].show(reply);
  showState();
}

function outdate(steps) {
  clearTimeout(timer);
  pending?.abort();
  for (const step of steps) outdated.add(step);
  showState();
}

async function takeSteps(ask) {
  if (!info) {
    info = await ask({ route: "info" });
    showChoices(info);
    showWording();
  }
  const lines = readLines($("dictionary").value);
  text = $("text").value;
  requests = readRequests(info, lines.map((line) => line.entry), standIns.copied);
  showCommand(wholeCommand());

  if (outdated.has("redaction")) {
    const reply = await ask(requests.redaction);
    standIns.latest = reply.mapping ?? standIns.copied;
    finish("redaction", reply);
  }
  requests.restoration = restoreRequest();
  if (outdated.has("restoration")) finish("restoration", $("answer").value ? await ask(requests.restoration) : undefined);
  if (outdated.has("analysis")) finish("analysis", await ask(requests.analysis));
  if (outdated.has("index")) finish("index", requests.index && (await ask(requests.index)));
  if (outdated.has("unmatched")) {
    finish("unmatched", await findUnmatched(lines, requests.analysis.fields, replies.analysis, ask));
  }
}

async function update() {
  const { signal } = (pending = new AbortController());
  try {
    requests = {};
    await takeSteps((request) => call(request, $("key").value, signal));
    failure = null;
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Failure)) throw error;
    failure = error;
    if (["keyNeeded", "keyWrong"].includes(failure.key)) $("key-box").hidden = false;
    for (const step of [...outdated]) finish(step, undefined);
  }
  showState();
  showCommand(wholeCommand());
}

// The steps that depend on a field.
function stepsOf(id) {
  if (failure) return Object.keys(STEPS);
  if (id === "answer") return ["restoration"];
  if (["mode", "hide", "keep", "forget"].includes(id)) return ["redaction", "restoration"];
  return ["schema", "granularity"].includes(id) ? ["analysis", "unmatched"] : Object.keys(STEPS);
}

function updateSoon({ target }) {
  if (target.id === "route") return showCommand(wholeCommand());
  outdate(stepsOf(target.id));
  if (!composing) timer = setTimeout(update, TYPING_PAUSE);
}

function rememberStandIns() {
  standIns.copied = standIns.latest;
  showRestoration(replies.restoration);
}

$("form").addEventListener("input", updateSoon);
// An input method keeps its pinyin in the box until a word is chosen.
for (const type of ["compositionstart", "compositionend"]) {
  $("form").addEventListener(type, (event) => {
    composing = type === "compositionstart";
    updateSoon(event);
  });
}
$("retry").addEventListener("click", updateSoon);
$("forget").addEventListener("click", (event) => {
  standIns.copied = standIns.latest = {};
  updateSoon(event);
});
$("language").addEventListener("click", () => {
  language.chinese = !language.chinese;
  showWording();
  for (const [step, { show }] of Object.entries(STEPS)) {
    if (!outdated.has(step)) show(replies[step]);
  }
  showState();
  showCommand(wholeCommand());
});

copyOnClick("copy", wholeCommand);
copyOnClick("copy-restored", () => replies.restoration.text);
copyOnClick("copy-redacted", () => {
  rememberStandIns();
  return replies.redaction.text;
});
document.addEventListener("copy", () => {
  if (getSelection().containsNode($("redacted"), true)) rememberStandIns();
});

showWording();
outdate(Object.keys(STEPS));
update();
