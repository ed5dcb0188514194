/** The language client, from finding a server to finding it again after a loss. */

import {
  CancellationTokenSource,
  commands,
  EventEmitter,
  type SecretStorage,
  type TextDocument,
  window,
  workspace,
} from "vscode";
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  type LanguageClientOptions,
  type Middleware,
} from "vscode-languageclient/node";
import { WRONG_TOKEN } from "../../pane/rpc";
import { Streams } from "../../pane/streams";
import type { Access, FactsAtCursor } from "../../pane/types";
import { reasonFor } from "../../pane/wording";
import { type FoundServer, localServer } from "./local";
import { remoteServer } from "./remote";

const LANGUAGES = ["markdown", "plaintext"];
const SCHEMES = ["file", "untitled"];
const RETRY_MS = [1000, 2000, 5000, 15_000, 60_000];
const REFUSED = 'The server refused the token, which is wrong or revoked. Run "truenib: Use a Remote Server" again.';
const SETTINGS = ["suggestions", "eagerness", "citations", "oddWords"];

export const isDraft = ({ languageId, uri }: TextDocument) =>
  LANGUAGES.includes(languageId) && SCHEMES.includes(uri.scheme);

export type State = { name: "loading" } | { name: "ready"; access: Access } | { name: "down"; reason: string };

export class Connection {
  state: State = { name: "loading" };
  readonly stateChanged = new EventEmitter<State>();
  readonly factsAtCursor = new EventEmitter<FactsAtCursor>();
  readonly sourcesChanged = new EventEmitter<void>();
  readonly marksChanged = new EventEmitter<void>();
  private readonly outputChannel = window.createOutputChannel("truenib", { log: true });
  private readonly streams = new Streams();
  private current?: LanguageClient;
  private turn = Promise.resolve();
  private retry?: NodeJS.Timeout;
  private failures = 0;

  constructor(
    private readonly secrets: SecretStorage,
    private readonly middleware: (client: () => LanguageClient) => Middleware,
  ) {
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("truenib.server") && this.restart());
    secrets.onDidChange(() => this.restart());
  }

  get client(): LanguageClient {
    if (this.state.name === "down") throw new Error(this.state.reason);
    if (!this.current) throw new Error("truenib is still starting.");
    return this.current;
  }

  readonly ask = this.streams.over(async (method, params, signal) => {
    const cancellation = new CancellationTokenSource();
    signal?.addEventListener("abort", () => cancellation.cancel());
    return this.client.sendRequest(method, params, cancellation.token);
  });

  /** Resolves once a start that is under way has succeeded or failed. */
  async started(): Promise<LanguageClient> {
    await this.turn;
    return this.client;
  }

  restart(failures = 0): Promise<void> {
    this.failures = failures;
    this.turn = this.turn.then(() => this.stop()).then(() => this.start());
    return this.turn;
  }

  async stop(): Promise<void> {
    const client = this.current;
    this.current = undefined;
    clearTimeout(this.retry);
    await client?.dispose().catch(() => {}); // it throws if the server has gone already
  }

  private async start(): Promise<void> {
    if (!this.failures) this.become({ name: "loading" });
    const url = workspace.getConfiguration("truenib").get("server.url", "");
    let server: FoundServer;
    try {
      server = url ? await remoteServer(url, this.secrets) : await localServer();
    } catch (error) {
      // Looking again is silent and cheap, so installing or starting the server is all that the writer need do.
      this.fail(reasonFor(error), this.failures === 0);
      return this.retryLater();
    }
    const options = this.options(server.token, () => client);
    const client: LanguageClient = new LanguageClient("truenib", server.options, options);
    client.onNotification("truenib/factsAtCursor", (facts) => this.factsAtCursor.fire(facts));
    client.onNotification("truenib/sourcesChanged", () => this.sourcesChanged.fire());
    client.onNotification("truenib/marksChanged", () => this.marksChanged.fire());
    client.onNotification("truenib/stream", this.streams.receive);
    try {
      await client.start();
      this.current = client;
      this.become({ name: "loading" });
      this.awaitModels(client);
    } catch (error) {
      if ((error as { code?: unknown }).code === WRONG_TOKEN) return void this.fail(REFUSED, true);
      this.fail(reasonFor(error), this.failures === 0);
      // A team's server may be busy, or be going down while another takes over.
      if (url) this.retryLater();
    }
  }

  private async awaitModels(client: LanguageClient): Promise<void> {
    try {
      const access = await client.sendRequest<Access>("truenib/ready", {});
      this.failures = 0;
      if (client === this.current) this.become({ name: "ready", access });
    } catch (error) {
      if (client === this.current && this.state.name !== "down") this.fail(reasonFor(error), false);
    }
  }

  private options(token: string | undefined, client: () => LanguageClient): LanguageClientOptions {
    const configuration = workspace.getConfiguration("truenib");
    const settings = Object.fromEntries(SETTINGS.map((name) => [name, configuration.get(name)]));
    return {
      documentSelector: LANGUAGES.flatMap((language) => SCHEMES.map((scheme) => ({ language, scheme }))),
      initializationOptions: { token, settings },
      synchronize: { configurationSection: SETTINGS.map((name) => `truenib.${name}`) },
      outputChannel: this.outputChannel,
      middleware: this.middleware(client),
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          if (client() === this.current) this.lost();
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
    };
  }

  /** A server that keeps stopping before it is ready is not started for ever. */
  private lost(): void {
    const givingUp = this.failures >= RETRY_MS.length;
    this.fail(givingUp ? "truenib keeps stopping." : "The connection to truenib was lost. Trying again.", givingUp);
    if (!givingUp) this.retryLater();
  }

  private retryLater(): void {
    this.retry = setTimeout(() => this.restart(this.failures + 1), RETRY_MS[this.failures] ?? RETRY_MS.at(-1));
  }

  private async fail(reason: string, aloud: boolean): Promise<void> {
    this.become({ name: "down", reason });
    if (!aloud) return;
    const choice = await window.showErrorMessage(reason, "Open Settings", "Show Log");
    if (choice === "Open Settings") commands.executeCommand("workbench.action.openSettings", "truenib.server");
    if (choice === "Show Log") this.outputChannel.show();
  }

  private become(state: State): void {
    commands.executeCommand("setContext", "truenib.readOnly", state.name === "ready" && !state.access.mayChangeSources);
    this.state = state;
    this.stateChanged.fire(state);
  }
}
