// Which lines of the dictionary had no effect on the text.
const bare = (term) => term.replace(/\s/g, "");

// The service matches whatever the width, case and script, so only it can say how it reads each entry.
async function termsOf(lines, granularity, ask) {
  const text = lines.map((line) => line.text).join("\n");
  const { spans, terms } = await ask({ route: "segment", fields: { text, granularity, terms: true, offsets: "utf16" } });
  let [start, word] = [0, 0];
  return lines.map((line) => {
    start += line.text.length + 1;
    let term = "";
    while (word < spans.length && spans[word][0] < start) term += terms[word++];
    return bare(term);
  });
}

// Each has the line's number and a reason. An entry that counts is one word of the analysis.
export async function findUnmatched(lines, { text, granularity }, analysis, ask) {
  if (!lines.length || !text) return [];
  if (!granularity) {
    // This model gives no words to compare.
    return lines.filter((line) => !text.includes(line.text)).map(({ number }) => ({ number, reason: "notAsWritten" }));
  }
  const words = analysis.terms.map(bare);
  const [found, whole] = [new Set(words), words.join("")];
  const terms = await termsOf(lines, granularity, ask);
  return lines.flatMap(({ number }, index) => {
    if (found.has(terms[index])) return [];
    return [{ number, reason: whole.includes(terms[index]) ? "passedOver" : "notInText" }];
  });
}
