// The dictionary box. Its lines are checked here, where their numbers are known.
import { Failure } from "./words.js";

const BAR = /[|｜\t]/;
export const VISIBLE = /[^\s\p{Cc}\p{Default_Ignorable_Code_Point}]/u;
// A line of a dictionary file, such as `词 3 nz`, `词/nz` or `词,nz,X`, would pass for one word and match nothing.
const FILE_LINE = /\p{Script=Han}(\s+\d+|[\s/,，;；]+[a-z]{1,4}|[\s/,，;；]+[A-Z_]{3,})([\s/,，;；]|$)|\s\d+\s+[a-z]{1,2}$/u;

function fault(line, [text, pos = "", label = "", ...more]) {
  if (!VISIBLE.test(text)) return "noWord";
  if ([...text].length > 100) return "longWord";
  if (/[\v\f\x1c-\x1e\x85\u2028\u2029]/.test(text)) return "lineBreak";
  if (more.some(Boolean)) return "manyColumns";
  if (pos && !/^[A-Za-z][\w-]{0,39}$/.test(pos)) return "badPos";
  if ([...label].length > 40) return "longLabel";
  if (!BAR.test(line) && FILE_LINE.test(text)) return "noBars";
}

// Each line that is not blank, with its number, its text and the entry that the service takes.
export function readLines(written) {
  return written.split("\n").flatMap((line, index) => {
    if (!VISIBLE.test(line)) return [];
    const columns = line.split(BAR).map((part) => part.trim());
    const found = fault(line, columns);
    if (found) throw new Failure(found, [index + 1]);
    const [text, pos, label] = columns;
    const entry = pos || label ? { text, pos: pos || undefined, label: label || undefined } : text;
    return [{ number: index + 1, text, entry }];
  });
}
