/** What the server sends (docs/protocol.md), and what the pane asks of the program that holds the draft. */

export interface Position {
  line: number;
  character: number;
}
export interface Range {
  start: Position;
  end: Position;
}
export interface Source {
  uri: string;
  title: string;
  date?: string;
  line?: number;
  page?: number;
  cell?: string;
  ocr?: true;
}
export interface Fact {
  text: string;
  source: Source;
}
export interface FactsAtCursor {
  textDocument?: { uri: string };
  facts: Fact[];
  missingCompany?: { name: string; ticker: string };
}
export interface Citation {
  text: string;
  url?: string;
}
export interface Suggestion {
  insertText: string;
  fact?: Fact;
}
export interface AddedSources {
  added: number;
  unchanged: number;
  failures: { source: string; reason: string }[];
}
export interface Settings {
  suggestions: boolean;
  eagerness: number;
  citations: string;
  oddWords: boolean;
}
/** What `truenib/ready` says of this writer. `user` is there on a team's server only. */
export interface Access {
  mayChangeSources: boolean;
  hasSecContact?: boolean;
  user?: string;
  sample?: boolean;
}
/** A stretch of new text, with the fact that is to be cited after it. */
export interface Part {
  text: string;
  fact?: Fact;
}
/** The whole text so far, or what the server is doing. */
export interface Progress {
  text?: string;
  status?: string;
}
/** How a finding is listed and marked. To the server a blank is unsupported. */
export type Verdict = "supported" | "contradicted" | "unsupported" | "blank" | "odd";

/** Offsets into the draft, in UTF-16 units. */
export interface Span {
  start: number;
  end: number;
}
export interface Edit extends Span {
  text: string;
}
/** A figure, a blank, words that a source contradicts, or a word that is odd in its context. */
export interface Finding extends Span {
  text: string;
  kind?: "figure" | "blank" | "wording";
  verdict: Verdict;
  message: string;
  facts: Fact[];
  fix?: string;
  /** Of a derived figure: its calculation, and what to cite in place of its first fact. */
  working?: string;
  cite?: Fact;
  /** It was tied until its source changed. */
  changed?: boolean;
  reason?: "missing" | "ambiguous" | "disputed" | "unread";
  options?: Option[];
  confirmed?: boolean;
  dismissed?: boolean;
}
/** A cell or a passage that a figure may come from. `text` is its value. */
export interface Option {
  id: string;
  text: string;
  fact: Fact;
}
export type FigureAction = "reveal" | "fix" | "cite" | "confirm" | "choose" | "dismiss" | "undo";

/** A row of an update, with the rest of its sentence. */
export interface UpdateRow extends Finding {
  id: number;
  before: string;
  after: string;
}
export interface Update {
  figures: UpdateRow[];
  words: UpdateRow[];
  unsettled: UpdateRow[];
}
/** Updating a draft as a view sees it. Only plain data passes, and an `id` is one of the last proposal. */
export interface Updating {
  propose(): Promise<Update>;
  /** These two return how it went, in a sentence. */
  apply(ids: number[]): Promise<string>;
  fillBlanks(): Promise<string>;
  reveal(id: number): Promise<void>;
}

/** The draft at one moment. Lines end in "\n". There is no cursor while text is selected. */
export interface Snapshot {
  text: string;
  cursor: number | null;
  selection?: Span;
}

/** Sends a request to the server. With a listener, the answer streams on the way. */
export type Ask = (
  method: string,
  params: object,
  signal?: AbortSignal,
  progressed?: (progress: Progress) => void,
  // biome-ignore lint/suspicious/noExplicitAny: each caller names the type that its method returns
) => Promise<any>;

export interface Job {
  tool: "write" | "continue" | "rewrite" | "betterWord" | "nextWord";
  options?: object;
}
export interface Proposal {
  text: string;
  replaces?: string;
  citations?: Fact[];
  uses?: number;
  example?: Fact;
  probability?: number;
}

/** The writing tools as a view sees them. Only plain data passes, because in VS Code they run in another process. */
export interface Toolbox {
  run(job: Job, progressed: (progress: Progress) => void): Promise<Proposal[]>;
  stop(): void;
  /** Puts one of the last run's proposals into the draft. */
  take(index: number): Promise<void>;
}

/** Runs what the writer asked for, and shows its failure or the sentence that it returns. */
export type Attempt = (action: () => Promise<unknown>) => Promise<void>;

/** The caret goes to the end of an insertion, and a citation is undone with the insertion before it. */
export type EditKind = "insertion" | "citation" | "change";

/** Each change is refused, by returning false, if the draft is no longer as it was `seen`. */
interface Editor {
  reveal(seen: Snapshot, span: Span): Promise<boolean>;
}

/** An editor in which citations are text. */
export interface MarkdownEditor extends Editor {
  languageId: "markdown";
  apply(seen: Snapshot, edits: Edit[], kind: EditKind): Promise<boolean>;
}

interface AnyHost extends Editor {
  acceptKey?: string;
  watch(changed: (now: Snapshot) => void, failed: (error: unknown) => void): void;
  mark(findings: Finding[]): void;
}

export interface MarkdownHost extends AnyHost, MarkdownEditor {
  showGhost(text: string): void;
}

/** A word processor, which has its own kind of citation and cannot show ghost text. */
export interface RichHost extends AnyHost {
  languageId: "plaintext";
  /** Reads the cursor now, or the whole document. */
  look(whole?: boolean): Promise<void>;
  insert(seen: Snapshot, pieces: Piece[]): Promise<boolean>;
  addParagraphs(seen: Snapshot, paragraphs: Paragraph[]): Promise<boolean>;
  /** Makes those edits whose paragraphs are unchanged, and counts them. */
  replace(seen: Snapshot, edits: Edit[]): Promise<number>;
  cite(seen: Snapshot, span: Span, citation: Citation): Promise<boolean>;
}

export interface Piece {
  text: string;
  citation?: Citation;
}
export interface Paragraph {
  heading: boolean;
  pieces: Piece[];
}

export type Host = MarkdownHost | RichHost;

/** The paragraph at the cursor and its neighbours. `part` names the tab, where a document has several. */
export interface Excerpt {
  part: string;
  before: string[];
  paragraph: string;
  after: string[];
  offset: number;
  /** How much of the paragraph is selected, from `offset` on. */
  selected: number;
}

/** Where the cursor should still be. */
export interface Caret {
  part: string;
  previous: string | null;
  paragraph: string;
  offset: number;
}

/** A span of the paragraph with this index, which should still read `paragraph`. */
export interface Place extends Span {
  part: string;
  index: number;
  paragraph: string;
}

/** All that differs between Word and Google Docs. */
export interface Adapter {
  acceptKey?: string;
  pollMs: number;
  readAll(): Promise<{ part: string; paragraphs: string[] }>;
  readAround(reach: number): Promise<Excerpt | null>;
  insert(caret: Caret, pieces: Piece[]): Promise<boolean>;
  /** After the cursor's paragraph, or before it if it is empty. */
  addParagraphs(caret: Caret, paragraphs: Paragraph[]): Promise<boolean>;
  /** They come last first. It makes those whose paragraphs are as expected, in one call, and counts them. */
  replace(changes: (Place & { text: string })[]): Promise<number>;
  cite(place: Place, citation: Citation): Promise<boolean>;
  select(place: Place): Promise<boolean>;
  /** Returns false if a paragraph had changed, and so was not marked. */
  mark?(places: (Place & { verdict: Verdict })[]): Promise<boolean>;
}
