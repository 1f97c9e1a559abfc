// Requests to the kernel. Each gets one reply, so a backlog can never build up unseen.

class Link {
  open = new Map(); // request id -> kind
  waiting = new Map(); // kind -> the fields of the latest request that is held back
  count = 0;
  page = Math.random().toString(36).slice(2); // a notebook may be open in two windows

  /** `context()` gives the fields that every request carries. */
  constructor(model, context) {
    Object.assign(this, { model, context });
  }

  unanswered(kind) {
    return [...this.open.values()].filter((other) => other === kind).length;
  }

  ask(kind, fields) {
    const id = `${this.page}-${this.count++}`;
    this.open.set(id, kind);
    this.model.send({ kind, id, ...this.context(), ...fields });
  }

  /** One request of a kind at a time. Of those that arrive meanwhile, only the last is sent. */
  askLatest(kind, fields) {
    if (this.unanswered(kind)) this.waiting.set(kind, fields);
    else this.ask(kind, fields);
  }

  /** Note a reply. Returns the kind of its request, if that was ours. */
  answered(id) {
    const kind = this.open.get(id);
    this.open.delete(id);
    const next = this.waiting.get(kind);
    if (this.waiting.delete(kind)) this.ask(kind, next);
    return kind;
  }

  forget() {
    this.open.clear();
    this.waiting.clear();
  }
}
