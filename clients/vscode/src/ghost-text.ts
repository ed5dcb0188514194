/** Ghost text, with the source of a suggested figure named in the status bar. */

import { commands, Disposable, StatusBarAlignment, window } from "vscode";
import type { InlineCompletionItem, LanguageClient, Middleware } from "vscode-languageclient/node";
import type { Fact, Suggestion } from "../../pane/types";
import { sourceDetails } from "../../pane/wording";
import type { Connection } from "./connection";
import { suggestionsOn } from "./status-bar";

export class GhostText {
  // Not a decoration in the line: VS Code would put it between the cursor and the ghost text.
  private readonly label = window.createStatusBarItem("source", StatusBarAlignment.Left);
  private readonly listeners = Disposable.from(
    window.onDidChangeTextEditorSelection(() => this.label.hide()),
    window.onDidChangeActiveTextEditor(() => this.label.hide()),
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
      if (fact) this.showSource(fact);
      return client.protocol2CodeConverter.asInlineCompletionResult(answer, token);
    },
  });

  async dismiss(connection: Connection): Promise<void> {
    const uri = window.activeTextEditor?.document.uri.toString();
    this.label.hide();
    await commands.executeCommand("editor.action.inlineSuggest.hide");
    if (uri && connection.state.name === "ready") {
      await connection.client.sendNotification("truenib/dismiss", { textDocument: { uri } });
    }
  }

  dispose(): void {
    this.label.dispose();
    this.listeners.dispose();
  }

  private showSource({ text, source }: Fact): void {
    this.label.name = "Source of the suggested figure";
    this.label.text = [`$(verified) Source: ${source.title}`, sourceDetails(source)].filter(Boolean).join(" · ");
    this.label.tooltip = text;
    this.label.show();
  }
}
