/* Keeps a tab's work in the browser's IndexedDB, so that it outlasts a reload or a crash.
 *
 * The work is any JSON. Each row of a corpus in it is a record of its own, and is written only when
 * it is new or edited, so a note in a large run costs one row and the index.
 */
import { h, put } from "./dom.js";
import { linkTo } from "./links.js";
import { button, doubt, hint } from "./parts.js";

const PAUSE_MS = 200; // in which changes gather
const ROW_LISTS = ["rows", "problems", "waiting"];
const REFUSED = "This browser refuses to keep your work here, so a reload would lose it.";
const REPLACED = "Another window’s work is now kept in place of this one’s.";

const listsRows = (name, value) => ROW_LISTS.includes(name) && Array.isArray(value);

/** The result of a request or a transaction, once it has had this event. */
const awaited = (request, event = "success") =>
  new Promise((resolve, reject) => {
    request.addEventListener(event, () => resolve(request.result));
    request.onerror = request.onabort = reject;
  });

export class Keeper {
  /** `work()` gives what the visitor would lose, or null. Its `node` says whether that is kept. */
  constructor(tab, work) {
    this.tab = tab;
    this.work = work;
    this.edited = new Set();
    this.told = h("div");
    const forget = button("Forget my work", () => this.forget(), "ui-small");
    this.node = h("div.ui-row.ui-head.ui-kept", { hidden: "" }, this.told, forget);
    this.windows = new BroadcastChannel(`editksum-${tab}`);
    this.windows.onmessage = () => this.restart(REPLACED);
    this.restart();
    addEventListener("beforeunload", (event) => {
      if (this.problem && this.work()) event.preventDefault();
      if (this.database) this.write();
    });
  }

  /** From here on nothing counts as stored. */
  restart(problem) {
    this.keys = new Map(); // of the stored rows
    this.index = "null"; // the stored work, with keys in place of rows
    this.tell(problem);
  }

  tell(problem) {
    this.problem = problem;
    put(this.told, problem ? doubt(problem) : hint("This browser keeps your work."));
  }

  /** The work that an earlier visit left, or null. Call it first. */
  async load() {
    try {
      const opening = indexedDB.open(`editksum-${this.tab}`);
      opening.onupgradeneeded = () => opening.result.createObjectStore("work", { keyPath: "key" });
      const database = await awaited(opening);
      const records = await awaited(database.transaction("work").objectStore("work").getAll());
      const stored = new Map(records.map(({ key, value }) => [key, value]));
      this.database = database;
      this.index = stored.get("index") ?? "null";
      stored.delete("index");
      this.keys = new Map(records.flatMap(({ key, value }) => (stored.has(key) ? [[value, key]] : [])));
      const rowsOf = (keys) => keys.map((key) => stored.get(key));
      return JSON.parse(this.index, (name, value) => (listsRows(name, value) ? rowsOf(value) : value));
    } catch {
      this.restart(REFUSED);
      return null;
    }
  }

  /** The work has changed. Give a `row` that was edited in place. */
  changed(row) {
    if (row) this.edited.add(row);
    this.node.hidden = !this.work();
    this.node.ariaBusy = "true";
    this.timer = this.timer ?? setTimeout(() => this.write(), PAUSE_MS);
  }

  async write() {
    const [old, keys, edited] = [this.keys, new Map(), this.edited];
    const keyOf = (row) => keys.set(row, keys.get(row) ?? old.get(row) ?? Math.random()).get(row);
    const index = JSON.stringify(this.work(), (name, value) => (listsRows(name, value) ? value.map(keyOf) : value));
    const unchanged = index === this.index && !edited.size;
    [this.keys, this.index, this.edited, this.timer] = [keys, index, new Set(), null];
    try {
      if (!unchanged) await this.store(old, edited);
    } catch {
      this.restart(REFUSED);
    }
    this.node.ariaBusy = this.timer ? "true" : null;
  }

  /** One transaction, so a crash leaves either the old work or the new. */
  async store(old, edited) {
    const store = this.database.transaction("work", "readwrite").objectStore("work");
    if (!old.size) store.clear();
    for (const [row, key] of old) if (!this.keys.has(row)) store.delete(key);
    for (const [value, key] of this.keys) if (!old.has(value) || edited.has(value)) store.put({ key, value });
    store.put({ key: "index", value: this.index });
    store.transaction.commit();
    this.windows.postMessage("");
    await awaited(store.transaction, "complete");
    this.tell();
  }

  async forget() {
    if (!confirm("Forget your work in this tab, and open the page afresh?")) return;
    this.work = () => null;
    await this.write();
    history.replaceState(null, "", linkTo(this.tab));
    location.reload();
  }
}
