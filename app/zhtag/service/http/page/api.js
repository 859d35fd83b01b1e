// Calling the service. Whatever goes wrong becomes a Failure that the page can say in either language.
import { Failure, canSay } from "./words.js";

const RETRY_PAUSES = [300, 1000, 2000]; // Milliseconds.

function refusal(status, { code, message }, key) {
  if (code === "unauthorized") return new Failure(key ? "keyWrong" : "keyNeeded");
  const limit = /the limit is ([\d,]+) \((--[\w-]+)\)/.exec(message);
  if (code === "too_large" && limit) return new Failure("overLimit", limit.slice(1), message);
  return new Failure(canSay(code) ? code : "refused", [status], message);
}

async function send({ route, fields }, key, signal) {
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
  signal.throwIfAborted();
  if (reply.ok && content) return content;
  if (content?.error?.code) throw refusal(reply.status, content.error, key);
  throw new Failure("notTheService", [reply.status]);
}

// The queue may still hold the request that this one replaces, so a full one is tried again.
export async function call(request, key, signal) {
  for (const pause of RETRY_PAUSES) {
    try {
      return await send(request, key, signal);
    } catch (error) {
      if (error.key !== "overloaded") throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
  return send(request, key, signal);
}
