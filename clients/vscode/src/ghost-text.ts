/** Ghost text, with the source named beside a suggested figure. */

import { commands, Disposable, type TextDocument, ThemeColor, window } from "vscode";
import type { InlineCompletionItem, LanguageClient, Middleware } from "vscode-languageclient/node";
import type { Fact, Suggestion } from "../../pane/types";
import { sourceDetails } from "../../pane/wording";
import type { Connection } from "./connection";
import { suggestionsOn } from "./status-bar";

export class GhostText {
  private readonly label = window.createTextEditorDecorationType({
    after: { color: new ThemeColor("editorCodeLens.foreground"), margin: "0 0 0 1.5em" },
  });
  private readonly listeners = Disposable.from(
    window.onDidChangeTextEditorSelection(() => this.hideSource()),
    window.onDidChangeActiveTextEditor(() => this.hideSource()),
  );

  /** The client's own conversion drops an item's `fact`, so the request is made here. */
  readonly middleware = (current: () => LanguageClient): Middleware => ({
    provideInlineCompletionItems: async (document, position, context, token) => {
      if (!suggestionsOn()) return null;
      const client = current();
      const params = client.code2ProtocolConverter.asInlineCompletionParams(document, position, context);
      // A cancelled or cut-off request has nothing to show, and the status bar reports a lost server.
      const answer = await client
        .sendRequest<{ items: (InlineCompletionItem & Suggestion)[] }>("textDocument/inlineCompletion", params, token)
        .catch(() => null);
      if (!answer || token.isCancellationRequested) return null;
      const fact = answer.items[0]?.fact;
      if (fact) this.showSource(document, position.line, fact);
      return client.protocol2CodeConverter.asInlineCompletionResult(answer, token);
    },
  });

  async dismiss(connection: Connection): Promise<void> {
    const uri = window.activeTextEditor?.document.uri.toString();
    this.hideSource();
    await commands.executeCommand("editor.action.inlineSuggest.hide");
    if (uri && connection.state.name === "ready") {
      await connection.client.sendNotification("truenib/dismiss", { textDocument: { uri } });
    }
  }

  dispose(): void {
    this.label.dispose();
    this.listeners.dispose();
  }

  private showSource(document: TextDocument, line: number, { source }: Fact): void {
    const editor = window.activeTextEditor;
    if (editor?.document !== document) return;
    const contentText = [`Source: ${source.title}`, sourceDetails(source)].filter(Boolean).join(" · ");
    editor.setDecorations(this.label, [
      { range: document.lineAt(line).range, renderOptions: { after: { contentText } } },
    ]);
  }

  private hideSource(): void {
    for (const editor of window.visibleTextEditors) editor.setDecorations(this.label, []);
  }
}
