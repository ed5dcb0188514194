/** The side view. It shows the pane's own sections (media/view.js), and this side answers their requests. */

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
import { Tools } from "../../pane/tools";
import type { Fact, Job, Progress, Source } from "../../pane/types";
import { reasonFor } from "../../pane/wording";
import { type Connection, isDraft } from "./connection";
import type { Desks } from "./desks";
import { type FigureCall, Figures, type UpdatingCall } from "./figures";

const FORWARDED = /^truenib\/(facts|sources|addSource|removeSource|learn|learned|forget)$/;
/** Facts wait for a gap between keys, so that they never hold up ghost text. */
const CURSOR_PAUSE_MS = 250;

type ToolCall = { name: "write" | "revise"; job: Job; index: number };

function page(webview: Webview, folder: Uri): string {
  const address = (name: string) => webview.asWebviewUri(Uri.joinPath(folder, name));
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>truenib</title>
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${address("view.css")}"></head>
    <body><script src="${address("view.js")}"></script></body></html>`;
}

export class SideView implements WebviewViewProvider {
  private timer?: NodeJS.Timeout;
  /** The server pushes only when the sentence changes, which may be before the view opens. */
  private lastFacts: unknown = { facts: [] };
  /** Until the view's page is running, a command waits for its greeting. */
  private tellPage?: (event: string) => void;
  private wantsUpdate = false;
  private readonly tools: Record<ToolCall["name"], Tools>;

  constructor(
    private readonly connection: Connection,
    private readonly desks: Desks,
    private readonly extensionUri: Uri,
  ) {
    this.tools = { write: new Tools(connection.ask, desks.active), revise: new Tools(connection.ask, desks.active) };
    connection.factsAtCursor.event((facts) => {
      this.lastFacts = facts;
    });
  }

  /** Opens the preview of "Update figures". */
  async updateFigures(): Promise<void> {
    this.desks.active(); // says so if there is no draft
    await this.connection.started();
    await commands.executeCommand("truenib.pane.focus");
    if (this.tellPage) this.tellPage("update");
    else this.wantsUpdate = true;
  }

  resolveWebviewView(view: WebviewView): void {
    const { webview } = view;
    const { connection } = this;
    const folder = Uri.joinPath(this.extensionUri, "dist");
    const tell = (event: string, params?: unknown) => webview.postMessage({ event, params });
    const figures = new Figures(connection, this.desks, view);
    const followCursor = () => {
      clearTimeout(this.timer);
      if (view.visible) this.timer = setTimeout(() => this.reportCursor(), CURSOR_PAUSE_MS);
    };
    const greet = () => {
      tell("state", connection.state);
      tell("facts", this.lastFacts);
      followCursor();
      figures.refresh();
    };
    const listeners = Disposable.from(
      figures,
      connection.stateChanged.event(greet),
      connection.factsAtCursor.event((facts) => tell("facts", facts)),
      connection.sourcesChanged.event(() => tell("state", connection.state)),
      view.onDidChangeVisibility(followCursor),
      window.onDidChangeTextEditorSelection(followCursor),
      window.onDidChangeActiveTextEditor(followCursor),
      webview.onDidReceiveMessage(async ({ id, method, params }) => {
        if (method === "hello") {
          this.tellPage = tell;
          if (this.wantsUpdate) tell("update");
          this.wantsUpdate = false;
          return greet();
        }
        const progressed = (progress: Progress) => webview.postMessage({ id, progress });
        try {
          let work: Promise<unknown>;
          if (method === "figure") work = figures.act(params as FigureCall);
          else if (method === "updating") work = figures.update(params as UpdatingCall);
          else work = this.answer(method, params, progressed);
          webview.postMessage({ id, result: await work });
        } catch (error) {
          webview.postMessage({ id, error: reasonFor(error) });
        }
      }),
    );
    view.onDidDispose(() => {
      this.tellPage = undefined;
      listeners.dispose();
    });
    webview.options = { enableScripts: true, localResourceRoots: [folder] };
    webview.html = page(webview, folder);
  }

  private async answer(method: string, params: object, progressed: (progress: Progress) => void): Promise<unknown> {
    const { name, job, index } = params as ToolCall;
    if (method === "run") return this.tools[name].run(job, progressed);
    if (method === "stop") return this.tools[name].stop();
    if (method === "take") return this.tools[name].take(index);
    if (method === "insert") return this.desks.active().editing.insertFact(params as Fact);
    if (method === "open") return this.open(params as Source);
    if (!FORWARDED.test(method)) throw new Error(`The view may not call ${method}.`);
    return this.connection.ask(method, params);
  }

  private reportCursor(): void {
    const editor = window.activeTextEditor;
    if (this.connection.state.name !== "ready" || !editor || !isDraft(editor.document)) return;
    const { client } = this.connection;
    const cursor = client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active);
    client.sendNotification("truenib/cursor", cursor);
  }

  private async open({ uri, line = 1 }: Source): Promise<void> {
    const file = Uri.parse(uri);
    if (file.scheme === "file")
      await commands.executeCommand("vscode.open", file, { selection: new Range(line - 1, 0, line - 1, 0) });
  }
}
