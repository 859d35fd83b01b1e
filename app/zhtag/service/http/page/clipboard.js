// Buttons that copy a whole text, though only a part of it may be on show.
import { $ } from "./dom.js";
import { say } from "./words.js";

// A page served over plain HTTP from another machine has no navigator.clipboard.
function copyByEvent(text) {
  function fill(event) {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  }
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied;
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return copyByEvent(text);
  }
}

export function copyOnClick(id, getText) {
  const button = $(id);
  button.addEventListener("click", async () => {
    button.textContent = say((await copy(getText())) ? "copied" : "notCopied");
    setTimeout(() => (button.textContent = say(button.dataset.say)), 2000);
  });
}
