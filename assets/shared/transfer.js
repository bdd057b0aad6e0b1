/* Calls to the server, and files in and out of the browser. */
import { h } from "./dom.js";

/**
 * Gives `ask(name, asked)`, which calls one of a part's Python functions (app/tabs/widgets.py)
 * and throws its refusal. An error is `fatal` if any other input would meet it too.
 * @param {Part["server"]} server @returns {Ask}
 */
export const asker = (server) => async (name, asked) => {
  const text = await server[name](asked).catch(() => null);
  const silence = { error: "The server didn’t answer. Nothing here is lost.", fatal: true };
  const { value, error, fatal } = typeof text === "string" ? JSON.parse(text) : silence;
  if (error) throw Object.assign(new Error(error), { fatal });
  return value;
};

/** @param {string} name @param {string} type @param {...BlobPart} parts */
export function download(name, type, ...parts) {
  const href = URL.createObjectURL(new Blob(parts, { type }));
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
