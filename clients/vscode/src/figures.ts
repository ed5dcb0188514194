/** The figures of the active draft, for the side view. They are asked for only while that can be seen. */

import { Disposable, type WebviewView, window, workspace } from "vscode";
import { actOnFigure } from "../../pane/figure-actions";
import { placed } from "../../pane/placing";
import type { Desk } from "../../pane/tools";
import type { FigureAction, Finding, Snapshot, Updating } from "../../pane/types";
import { Updater } from "../../pane/updater";
import { reasonFor } from "../../pane/wording";
import { type Connection, isDraft } from "./connection";
import type { Desks } from "./desks";

const PAUSE_MS = 700;

export type FigureCall = { action: FigureAction; figure: Finding; option?: string };
export type UpdatingCall = { step: keyof Updating; ids: number[]; id: number };

export class Figures extends Disposable {
  private timer?: NodeJS.Timeout;
  private request = new AbortController();
  private shown?: { desk: Desk; seen: Snapshot };
  private readonly updater: Updater;

  constructor(
    private readonly connection: Connection,
    private readonly desks: Desks,
    private readonly view: WebviewView,
  ) {
    super(() => {
      this.cancel();
      listeners.dispose();
    });
    this.updater = new Updater(connection.ask, desks.active);
    const listeners = Disposable.from(
      connection.sourcesChanged.event(() => this.refresh()),
      connection.marksChanged.event(() => this.refresh()),
      view.onDidChangeVisibility(() => this.refresh()),
      window.onDidChangeActiveTextEditor(() => {
        this.show(undefined, []);
        this.refresh();
      }),
      workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (document === window.activeTextEditor?.document && contentChanges.length) this.refresh(PAUSE_MS);
      }),
    );
  }

  refresh(delay = 0): void {
    this.cancel();
    const { signal } = this.request;
    if (this.view.visible && this.connection.state.name === "ready")
      this.timer = setTimeout(() => this.check(signal), delay);
  }

  async act({ action, figure, option }: FigureCall): Promise<void> {
    const { shown } = this;
    const span = shown?.desk.draft.follow(shown.seen, figure);
    if (!shown || !span || shown.desk.draft.now.text.slice(span.start, span.end) !== figure.text)
      throw new Error("That figure has changed in the meantime. Try again.");
    await actOnFigure(this.connection.ask, shown.desk, action, { ...figure, ...span }, option);
  }

  update({ step, ids, id }: UpdatingCall): Promise<unknown> {
    if (step === "apply") return this.updater.apply(ids);
    if (step === "reveal") return this.updater.reveal(id);
    return step === "fillBlanks" ? this.updater.fillBlanks() : this.updater.propose();
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.request.abort();
    this.request = new AbortController();
  }

  private async check(signal: AbortSignal): Promise<void> {
    const document = window.activeTextEditor?.document;
    if (!document || !isDraft(document)) return;
    const desk = this.desks.active();
    const { now: seen, textDocument } = desk.draft;
    try {
      const found = await this.connection.ask("truenib/figures", { textDocument }, signal);
      if (!signal.aborted) this.show({ desk, seen }, placed(found, seen.text));
    } catch (error) {
      if (!signal.aborted) this.view.webview.postMessage({ event: "failure", params: reasonFor(error) });
    }
  }

  private show(shown: Figures["shown"], all: Finding[]): void {
    this.shown = shown;
    this.view.webview.postMessage({ event: "figures", params: { all, checked: Boolean(shown) } });
  }
}
