// The types that the scripts' JSDoc names. Most are JSON from the server (docs/formats.md).

/** Offsets count code points. */
type Span = { start: number; end: number };
type Op = "start" | "delete" | "reposition" | "placeholder" | "fill";
type Word = Span & { text: string };
/** A placeholder has no text, and a word that is no copy has no span. A `tail` joins the word before it. */
type Token = { id: number; text: string | null; tail?: boolean } & Partial<Span>;
type Change = { id: number; probability?: number; by_rule?: boolean };
type Step = { op: Op; round: number; tokens: Token[]; changes: Change[]; by_rule?: boolean };
type CheckedDraft = {
  text: string;
  probability?: number;
  score?: number;
  refused?: string;
  repairs?: boolean;
};

/** As in core/editing/trace.py. */
interface Trace {
  model: string;
  text: string;
  keywords: (Word & { score: number })[];
  steps: Step[];
  summary: string;
  stop_reason?: "unchanged" | "cycle" | "max_rounds";
  rounds: number;
  decoder_passes: number;
  seconds?: number;
  heads?: string;
  inferred?: boolean;
  settings: Record<string, any>;
  notes: string[];
  checks: (Span & { drafts: CheckedDraft[]; copied: boolean })[];
  set_aside: (Span & { kind: string })[];
  /** The ids of the tokens that a pin kept, and of those that a ban deleted. */
  pinned?: number[];
  banned?: number[];
}

/** A step as `readSteps` (shared/steps.js) gives it. Maps and sets are by token id. */
interface ReadStep extends Omit<Step, "changes"> {
  changes: Map<number, Change>;
  changed: Token[];
  before: Token[];
  shades: Map<number, number>;
  fixed: Map<number, "pinned" | "banned" | "ruled">;
  characters: string[];
}

type Scores = Record<string, number | null>;
type Flag = Span & { kind: string; message: string; edit?: { kind: string; step: number; words: string } };
type Claim = Span & { score: number; supported: boolean; passages: [number, number][] };

/** `Inspection` in core/inspection/inspection.py. */
interface Row {
  id: string | number;
  model: string;
  summary: string;
  reference?: string;
  references?: string[];
  columns: Record<string, unknown>;
  words: number;
  rounds?: number;
  scores: Scores;
  flags: Flag[];
  claims: Claim[];
  notes?: string[];
  blame?: {
    words: (Span & { text: string; side: string; stage: string })[];
    counts: Record<string, number>;
    matched: number;
    oracle?: { summary: string; scores: Scores };
  };
  tags: string[];
  note: string;
  what_if: boolean;
  step_scores: Scores[];
  trace?: Trace;
}

/** Its `problems` and those `waiting` are rows of the corpus that have no summary. */
interface Run<R = Row> {
  name: string;
  rows: R[];
  problems: any[];
  waiting: any[];
  /** What the waiting rows are to be run with. */
  settings?: any;
  partial?: string;
  /** Whether it has rows or notes that no file holds. */
  unsaved?: boolean;
}

/** A column of the Inspect tab's table. It sorts by `key`, from the largest if it is `falling`. */
interface Column {
  id?: string;
  label: string;
  key(row: Row): any;
  cell(row: Row): unknown;
  style?: string;
  falling?: boolean;
  title?: string;
}

/** What a tab's `start` is given by `scripted` in app/tabs/widgets.py. */
interface Part {
  root: HTMLElement;
  server: Record<string, (asked: unknown) => Promise<string>>;
}
/** A tab's name, a link's query and its fragment (shared/links.js). */
type Link = [tab: string, view?: object, texts?: object];
type Ask = (name: string, asked: unknown) => Promise<any>;

/** Draws a lesson from the `given` texts and the server's `answer`, and returns its elements. */
type LessonView = (shown: LessonCase, tools: LessonTools) => unknown;
interface LessonCase {
  title?: string;
  given: Record<string, string>;
  answer: { traces?: Trace[]; [key: string]: any };
  finding?: string;
}
interface LessonTools {
  /** They hold the figure's state. */
  controls: import("./learn/controls.js").Controls;
  /** A button that plays the answer's trace `i`. */
  watch(i: number, label?: string): HTMLElement;
  /** Answers the lesson's question. */
  tell(...nodes: unknown[]): void;
  /** Whether that answer has been asked for. */
  revealed: boolean;
  examples: LessonCase[];
  published: any;
}

/** The element that `h` makes of a tag such as "p.ui-hint". */
type ElementOf<Tag extends string> = Tag extends `${infer Name}.${string}`
  ? ElementOf<Name>
  : Tag extends keyof HTMLElementTagNameMap
    ? HTMLElementTagNameMap[Tag]
    : HTMLElement;

/** The scripts select only HTML elements. */
interface ParentNode {
  querySelector<Selector extends string>(selector: Selector): ElementOf<Selector>;
  querySelectorAll<Selector extends string>(selector: Selector): NodeListOf<ElementOf<Selector>>;
}

interface DocumentEventMap {
  "ek-player": CustomEvent<import("./shared/player.js").EditPlayer>;
}

/** Gradio loads it, for an unseen plot in each tab that has charts. */
declare var Plotly: any;
