/** Wires the extension's parts together. */

import { commands, type ExtensionContext, window } from "vscode";
import { Updater } from "../../pane/updater";
import { Connection } from "./connection";
import { Desks } from "./desks";
import { addSources, learn } from "./explorer";
import { GhostText } from "./ghost-text";
import { useRemoteServer } from "./remote";
import { SideView } from "./side-view";
import { statusBar, toggleSuggestions } from "./status-bar";

let connection: Connection | undefined;

export function activate({ subscriptions, secrets, extensionUri }: ExtensionContext): void {
  const ghostText = new GhostText();
  const server = new Connection(secrets, ghostText.middleware);
  connection = server;
  const desks = new Desks(server.ask);
  const sideView = new SideView(server, desks, extensionUri);
  subscriptions.push(
    desks,
    ghostText,
    statusBar(server),
    // Kept while hidden, so that key points and proposals outlast a look at the Explorer.
    window.registerWebviewViewProvider("truenib.pane", sideView, {
      webviewOptions: { retainContextWhenHidden: true },
    }),
    commands.registerCommand("truenib.toggle", toggleSuggestions),
    commands.registerCommand("truenib.dismiss", () => ghostText.dismiss(server)),
    commands.registerCommand("truenib.addSources", (clicked, selected) => addSources(server, clicked, selected)),
    commands.registerCommand("truenib.learn", (clicked, selected) => learn(server, clicked, selected)),
    commands.registerCommand("truenib.updateFigures", () => sideView.updateFigures()),
    commands.registerCommand("truenib.fillBlanks", async () => {
      await server.started();
      window.showInformationMessage(await new Updater(server.ask, desks.active).fillBlanks());
    }),
    commands.registerCommand("truenib.useRemoteServer", () => useRemoteServer(secrets)),
    commands.registerCommand("truenib.restart", () => server.restart()),
  );
  server.restart();
}

export function deactivate(): Promise<void> | undefined {
  return connection?.stop();
}
