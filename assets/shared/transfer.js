/* Calls to the server, and files in and out of the browser. */
import { h, put, sleep } from "./dom.js";
import { hint, problem } from "./parts.js";

const WATCH_MS = 1000;
const SILENCE = { error: "The server didn’t answer. Nothing here is lost.", fatal: true };

async function call(server, name, asked) {
  try {
    return JSON.parse(await server[name](asked));
  } catch {
    return SILENCE;
  }
}

/** Until the `answer` comes, says what holds it up: a download, a model that loads, or a queue. */
async function watch(server, ticket, answer) {
  const notice = h("p.ui-notice", { role: "status" });
  while (!(await Promise.race([answer, sleep(WATCH_MS)]))) {
    if (!notice.isConnected) document.body.append(notice);
    notice.textContent = (await call(server, "waiting", { of: ticket })).value ?? "";
  }
  notice.remove();
}

/**
 * Gives `ask(name, asked)`, which calls one of a part's Python functions (app/tabs/widgets.py)
 * and throws its refusal. An error is `fatal` if any other input would meet it too.
 * @param {Part["server"]} server @returns {Ask}
 */
export const asker = (server) => async (name, asked) => {
  const ticket = `${Math.random()}`;
  const answer = call(server, name, typeof asked === "object" ? { ...asked, ticket } : asked);
  watch(server, ticket, answer);
  const { value, error, fatal } = await answer;
  if (error) throw Object.assign(new Error(error), { fatal });
  return value;
};

/** Has `build(ask, about)` draw a tab, once the server has told its `opening`. @param {Part} part */
export function openTab({ root, server }, build) {
  const ask = asker(server);
  put(root, hint("Opening…")).className = "ui-tab ui-page ui-stack";
  ask("opening", {}).then((about) => build(ask, about), (error) => put(root, problem(error.message)));
}

/** @param {string} name @param {...BlobPart} parts */
export function download(name, ...parts) {
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {File} file @param {number} size @param {number} limit */
export function checkSize(file, size, limit) {
  const megabytes = (limit / 1e6).toLocaleString("en");
  if (size > limit) throw new Error(`${file.name} is too large: the limit is ${megabytes} MB.`);
}

/** @param {"readAsText" | "readAsDataURL"} how @param {Blob} blob @returns {Promise<any>} */
export function readAs(how, blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(new Error("The file could not be read."));
    reader[how](blob);
  });
}

/** @param {File} file @param {number} limit */
export async function base64Of(file, limit) {
  checkSize(file, file.size, limit);
  return (await readAs("readAsDataURL", file)).split(",")[1] ?? "";
}
