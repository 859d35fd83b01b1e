// Calling the service. Whatever goes wrong becomes a Failure that the page can say in either language.
import { Failure, canSay } from "./words.js";

function refusal(status, { code, message }, key) {
  if (code === "unauthorized") return new Failure(key ? "keyWrong" : "keyNeeded");
  const limit = /the limit is ([\d,]+) \((--[\w-]+)\)/.exec(message);
  if (code === "too_large" && limit) return new Failure("overLimit", limit.slice(1), message);
  return new Failure(canSay(code) ? code : "refused", [status], message);
}

export async function call(route, fields, key, signal) {
  const headers = { "Content-Type": "application/json" };
  // A header is bytes, one to a character, and the service compares UTF-8.
  if (key) headers.Authorization = `Bearer ${String.fromCharCode(...new TextEncoder().encode(key))}`;
  let reply;
  try {
    const body = fields && JSON.stringify(fields);
    reply = await fetch(route, { method: body ? "POST" : "GET", body, headers, signal });
  } catch {
    throw new Failure("unreachable");
  }
  const content = await reply.json().catch(() => null);
  if (reply.ok && content) return content;
  if (content?.error?.code) throw refusal(reply.status, content.error, key);
  throw new Failure("notTheService", [reply.status]);
}

export function command(route, fields, withKey) {
  const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const key = withKey ? ' -H "Authorization: Bearer $ZHTAG_API_KEY"' : "";
  const url = quoted(new URL(route, location).href);
  return `curl ${url} -H 'Content-Type: application/json'${key} \\\n  -d ${quoted(JSON.stringify(fields))}`;
}
