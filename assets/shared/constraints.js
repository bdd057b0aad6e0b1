/* Pinned and banned words. The settings `pin` and `ban` each list some, with spaces between. */
import { quoted } from "./dom.js";

export const CONSTRAINTS = { pin: "pinned", ban: "banned" };

const wordsOf = (list) => list?.match(/[^\s,](\S*[^\s,])?/g) ?? [];
const partsOf = (text) => ` ${text.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join(" ") ?? text} `;
const names = (word, text) => partsOf(text).includes(partsOf(word));

/** Whether the list has this word or a part of it, as core/model/selection/constraints.py asks. */
export const lists = (list, text) => wordsOf(list).some((word) => names(word, text));

/** The settings `pin` and `ban` after a click on a word: it joins the list of `kind`, or leaves it. */
export function toggled(settings, kind, text) {
  const after = (name) => {
    const others = wordsOf(settings[name]).filter((word) => !names(word, text));
    if (name === kind && !lists(settings[name], text)) others.push(text);
    return others.join(" ") || null;
  };
  return { pin: after("pin"), ban: after("ban") };
}

/** Such as "pinned “dam”", for each list that has words. */
export const constraintsOf = (settings = {}) =>
  Object.entries(CONSTRAINTS).flatMap(([kind, done]) => (settings[kind] ? `${done} ${quoted(wordsOf(settings[kind]))}` : []));
