/** The Facts view. It shows the pane's own cards (media/view.js), and this side answers their requests. */

import {
  commands,
  Disposable,
  Range,
  Uri,
  type Webview,
  type WebviewView,
  type WebviewViewProvider,
  window,
} from "vscode";
import type { TextEdit } from "vscode-languageclient/node";
import { lengthBeforeNote } from "../../pane/text";
import type { Fact, Source } from "../../pane/types";
import { reasonFor } from "../../pane/wording";
import { type Connection, isDraft } from "./connection";

const FORWARDED = ["truenib/facts", "truenib/sources", "truenib/addSource", "truenib/removeSource", "truenib/learn"];
/** Facts wait for a gap between keys, so that they never hold up ghost text. */
const CURSOR_PAUSE_MS = 250;

function page(webview: Webview, folder: Uri): string {
  const address = (name: string) => webview.asWebviewUri(Uri.joinPath(folder, name));
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Facts</title>
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${address("view.css")}"></head>
    <body><script src="${address("view.js")}"></script></body></html>`;
}

export class FactsView implements WebviewViewProvider {
  private timer?: NodeJS.Timeout;
  /** The server pushes only when the sentence changes, and the view forgets everything while it is hidden. */
  private lastFacts: unknown = { facts: [] };

  constructor(
    private readonly connection: Connection,
    private readonly extensionUri: Uri,
  ) {
    connection.factsAtCursor.event((facts) => {
      this.lastFacts = facts;
    });
  }

  resolveWebviewView(view: WebviewView): void {
    const { webview } = view;
    const { connection } = this;
    const folder = Uri.joinPath(this.extensionUri, "dist");
    const tell = (event: string, params?: unknown) => webview.postMessage({ event, params });
    const followCursor = () => {
      clearTimeout(this.timer);
      if (view.visible) this.timer = setTimeout(() => this.reportCursor(), CURSOR_PAUSE_MS);
    };
    const greet = () => {
      tell("state", connection.state);
      tell("facts", this.lastFacts);
      followCursor();
    };
    const listeners = Disposable.from(
      connection.stateChanged.event(greet),
      connection.factsAtCursor.event((facts) => tell("facts", facts)),
      connection.sourcesChanged.event(() => tell("sources")),
      window.onDidChangeTextEditorSelection(followCursor),
      window.onDidChangeActiveTextEditor(followCursor),
      webview.onDidReceiveMessage(async ({ id, method, params }) => {
        if (method === "hello") return greet();
        try {
          webview.postMessage({ id, result: await this.answer(method, params) });
        } catch (error) {
          webview.postMessage({ id, error: reasonFor(error) });
        }
      }),
    );
    view.onDidDispose(() => listeners.dispose());
    webview.options = { enableScripts: true, localResourceRoots: [folder] };
    webview.html = page(webview, folder);
  }

  private async answer(method: string, params: object): Promise<unknown> {
    if (method === "insert") return this.insert(params as Fact);
    if (method === "open") return this.open(params as Source);
    if (!FORWARDED.includes(method)) throw new Error(`The view may not call ${method}.`);
    return this.connection.client.sendRequest(method, params);
  }

  private cursor() {
    const editor = window.activeTextEditor;
    if (!editor || !isDraft(editor.document)) return undefined;
    const converter = this.connection.client.code2ProtocolConverter;
    return { editor, params: converter.asTextDocumentPositionParams(editor.document, editor.selection.active) };
  }

  private reportCursor(): void {
    const cursor = this.connection.state.name === "ready" && this.cursor();
    if (cursor) this.connection.client.sendNotification("truenib/cursor", cursor.params);
  }

  private async insert(fact: Fact): Promise<void> {
    const cursor = this.cursor();
    if (!cursor) throw new Error("Click in a Markdown or plain text file where the fact should go.");
    const { editor, params } = cursor;
    const { client } = this.connection;
    const { version } = editor.document;
    const start = editor.selection.active;
    const { edits } = await client.sendRequest<{ edits: TextEdit[] }>("truenib/cite", {
      ...params,
      fact,
      insertFact: true,
    });
    const done =
      version === editor.document.version &&
      (await editor.edit((builder) => {
        for (const { range, newText } of edits) builder.replace(client.protocol2CodeConverter.asRange(range), newText);
      }));
    if (!done) throw new Error("The document changed in the meantime, so it was left as it is. Try again.");
    const end = start.translate(0, lengthBeforeNote(edits[0]?.newText ?? ""));
    await window.showTextDocument(editor.document, { viewColumn: editor.viewColumn, selection: new Range(end, end) });
  }

  private async open({ uri, line = 1 }: Source): Promise<void> {
    const file = Uri.parse(uri);
    if (file.scheme === "file")
      await commands.executeCommand("vscode.open", file, { selection: new Range(line - 1, 0, line - 1, 0) });
  }
}
