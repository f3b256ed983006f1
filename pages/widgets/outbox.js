// Gets an annotator's work to the server. A message stays in localStorage until the server has committed it.
// Each has a key of its own, so that two tabs cannot overwrite each other's; sending one twice saves it once.

const RETRY = 1000;
const MOST_AT_ONCE = 100;
const outboxes = new Map();

// One for each store and annotator. It goes on sending when they move to another page.
export function outboxFor(owner) {
  if (!outboxes.has(owner)) outboxes.set(owner, new Outbox(owner));
  return outboxes.get(owner);
}

class Outbox {
  client = [...crypto.getRandomValues(new Uint32Array(3))].map((n) => n.toString(36)).join("-");
  sequence = 0;
  unstored = new Map(); // what localStorage had no room for
  trouble = "";
  refusal = "";
  onchange = () => {};

  constructor(owner) {
    this.owner = owner;
    this.prefix = `paralens:${owner}:message:`;
    addEventListener("beforeunload", (event) => this.unstored.size && event.preventDefault());
  }

  async call(path, body) {
    const headers = { "Content-Type": "application/json", "X-Paralens-Owner": this.owner };
    const options = { method: "POST", headers, body: JSON.stringify(body), signal: AbortSignal.timeout(path === "save" ? 15_000 : 180_000) };
    const response = await fetch(`/api/${path}`, options).catch(() => null);
    const reply = await response?.json().catch(() => null);
    if (!response?.ok || !reply) throw new Error(reply?.error ?? "The server cannot be reached.");
    return reply;
  }

  waiting() {
    const stored = Object.entries(localStorage).filter(([key]) => key.startsWith(this.prefix));
    return [...stored, ...this.unstored].map(([key, text]) => [key, JSON.parse(text)]).sort(([, x], [, y]) => x.sequence - y.sequence);
  }

  send(message) {
    this.sequence = Math.max(this.sequence + 1, Date.now()); // which also orders the messages of different tabs
    const key = `${this.prefix}${this.client}:${this.sequence}`;
    const text = JSON.stringify({ ...message, client: this.client, sequence: this.sequence });
    try {
      localStorage.setItem(key, text);
    } catch {
      this.unstored.set(key, text);
    }
    this.flush();
  }

  // Resolves once nothing is waiting.
  flush() {
    return (this.sending ??= this.sendAll());
  }

  async sendAll() {
    await null; // so that `sending` is set before it is cleared
    for (let batch; (batch = this.waiting().slice(0, MOST_AT_ONCE)).length; this.onchange()) {
      try {
        const refusals = await this.call("save", { messages: batch.map(([, message]) => message) });
        this.refusal = refusals.find(Boolean) ?? this.refusal;
        this.trouble = "";
        for (const [key] of batch) this.unstored.delete(key) || localStorage.removeItem(key);
      } catch (error) {
        this.trouble = error.message;
        this.onchange();
        await new Promise((resume) => setTimeout(resume, RETRY));
      }
    }
    this.sending = null;
  }

  // Work on a pair that is not confirmed yet. With no second argument this reads it; null removes it.
  draft(pair, work) {
    const key = `paralens:${this.owner}:draft:${pair}`;
    if (work === undefined) return JSON.parse(localStorage.getItem(key));
    try {
      work ? localStorage.setItem(key, JSON.stringify(work)) : localStorage.removeItem(key);
    } catch {} // a draft is only a convenience
  }
}
