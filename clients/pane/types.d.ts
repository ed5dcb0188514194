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
}
export type Verdict = "supported" | "contradicted" | "unsupported";

/** Offsets into the draft, in UTF-16 units. */
export interface Span {
  start: number;
  end: number;
}
export interface Edit extends Span {
  text: string;
}
export interface Figure extends Span {
  text: string;
  verdict: Verdict;
  message: string;
  facts: Fact[];
  fix?: string;
}

/** The draft at one moment. Lines end in "\n". There is no cursor while text is selected. */
export interface Snapshot {
  text: string;
  cursor: number | null;
}

/** Sends a request to the server. */
// biome-ignore lint/suspicious/noExplicitAny: each caller names the type that its method returns
export type Ask = (method: string, params: object, signal?: AbortSignal) => Promise<any>;

/** Runs what the writer asked for, and shows its failure or the sentence that it returns. */
export type Attempt = (action: () => Promise<unknown>) => Promise<void>;

interface AnyHost {
  acceptKey?: string;
  watch(changed: (now: Snapshot) => void, failed: (error: unknown) => void): void;
  /** Each change is refused, by returning false, if the draft is no longer as it was `seen`. */
  insert(seen: Snapshot, text: string, citation?: Citation): Promise<boolean>;
  replace(seen: Snapshot, edit: Edit): Promise<boolean>;
  reveal(seen: Snapshot, span: Span): Promise<boolean>;
  mark(figures: Figure[]): void;
}

/** An editor of Markdown, in which citations are text and suggestions show in place. */
export interface MarkdownHost extends AnyHost {
  languageId: "markdown";
  apply(seen: Snapshot, edits: Edit[]): boolean;
  showGhost(text: string): void;
}

/** A word processor, which has its own kind of citation and cannot show ghost text. */
export interface RichHost extends AnyHost {
  languageId: "plaintext";
  cite(seen: Snapshot, span: Span, citation: Citation): Promise<boolean>;
}

export type Host = MarkdownHost | RichHost;

/** The paragraph at the cursor and its neighbours. `part` names the tab, where a document has several. */
export interface Excerpt {
  part: string;
  before: string[];
  paragraph: string;
  after: string[];
  offset: number;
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
  insert(caret: Caret, text: string, citation: Citation | null): Promise<boolean>;
  replace(place: Place, text: string): Promise<boolean>;
  cite(place: Place, citation: Citation): Promise<boolean>;
  select(place: Place): Promise<boolean>;
  /** Returns false if a paragraph had changed, and so was not marked. */
  mark?(places: (Place & { verdict: Verdict })[]): Promise<boolean>;
}
