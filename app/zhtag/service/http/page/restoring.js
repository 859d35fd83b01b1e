// Putting the originals back into a pasted text.
import { $ } from "./dom.js";
import { showText } from "./parts.js";
import { say } from "./words.js";

const STAND_IN = /[[【［][\p{L}\p{N}_]{1,64}_\d+[\]】］]/gu;

export const standIns = {
  // Of every redacted text that was copied. Later texts go on from these, or after an edit the answer to an
  // earlier one would be restored with the wrong names.
  copied: {},
  latest: {}, // Those, and the ones of the text on show.
};

export const restoreRequest = () => ({ route: "restore", fields: { text: $("answer").value, mapping: standIns.latest } });

export function showRestoration(reply) {
  const text = reply?.text ?? "";
  showText("restored", text);
  const unknown = [...new Set(text.match(STAND_IN))];
  $("unknown").textContent = unknown.length ? say("unknownStandIns", unknown.length, unknown[0]) : "";
  $("remembered").textContent = say("remembered", Object.keys(standIns.latest).length);
  $("forget").hidden = !Object.keys(standIns.copied).length;
}
