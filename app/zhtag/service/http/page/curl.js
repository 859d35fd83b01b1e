// A request as a curl command.
import { $ } from "./dom.js";
import { say } from "./words.js";

const LONGEST_SHOWN = 2000;
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

export function command({ route, fields }, withKey) {
  const key = withKey ? ' -H "Authorization: Bearer $ZHTAG_API_KEY"' : "";
  const start = `curl ${quoted(new URL(route, location).href)} -H 'Content-Type: application/json'${key} \\\n `;
  const body = JSON.stringify(fields);
  if (body.length < LONGEST_SHOWN) return `${start} -d ${quoted(body)}`;
  // Linux refuses an argument of over 128 KB. The body is one line, so nothing in it can end the document.
  return `${start} --data-binary @- <<'JSON'\n${body}\nJSON\n`;
}

export function showCommand(whole) {
  const isCut = whole.length > LONGEST_SHOWN;
  $("curl").textContent = isCut ? `${whole.slice(0, LONGEST_SHOWN)}…` : whole;
  $("curl-note").textContent = whole ? say(isCut ? "commandCut" : "commandHolds") : "";
  $("copy").disabled = !whole;
}
