/** A server that is running already, reached over WebSocket. Its token is kept in the system's keychain. */

import { once } from "node:events";
import { ConfigurationTarget, type SecretStorage, window, workspace } from "vscode";
import {
  AbstractMessageReader,
  AbstractMessageWriter,
  type DataCallback,
  Disposable,
  type Message,
} from "vscode-languageclient/node";
import WebSocket from "ws";
import { readPairingCode } from "../../pane/pairing";
import { reasonFor } from "../../pane/wording";
import type { FoundServer } from "./local";

const HANDSHAKE_MS = 10_000;

class SocketReader extends AbstractMessageReader {
  constructor(private readonly socket: WebSocket) {
    super();
    socket.on("error", (error) => this.fireError(error));
    socket.on("close", () => this.fireClose());
  }

  listen(callback: DataCallback): Disposable {
    this.socket.on("message", (data) => callback(JSON.parse(data.toString())));
    return Disposable.create(() => this.socket.close());
  }
}

class SocketWriter extends AbstractMessageWriter {
  constructor(private readonly socket: WebSocket) {
    super();
  }

  async write(message: Message): Promise<void> {
    this.socket.send(JSON.stringify(message));
  }

  end(): void {
    this.socket.close();
  }
}

export async function remoteServer(url: string, secrets: SecretStorage): Promise<FoundServer> {
  if (!/^wss:\/\/|^ws:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?\//.test(url)) {
    throw new Error(`${url} would carry your drafts unencrypted. Use wss://, or an SSH tunnel to localhost.`);
  }
  const token = await secrets.get(url);
  if (!token) throw new Error(`There is no token for ${url}. Run "truenib: Use a Remote Server".`);
  const socket = new WebSocket(url, { handshakeTimeout: HANDSHAKE_MS });
  await once(socket, "open").catch((error) => {
    throw new Error(`truenib does not answer at ${url}: ${reasonFor(error)}. Run "truenib serve" there.`);
  });
  const transports = { reader: new SocketReader(socket), writer: new SocketWriter(socket) };
  return { options: async () => transports, token };
}

export async function useRemoteServer(secrets: SecretStorage): Promise<void> {
  const code = await window.showInputBox({
    title: "Use a remote truenib server",
    prompt: 'Paste what "Copy pairing code" gives in that server\'s editor. Leave empty to use this machine again',
    password: true,
    ignoreFocusOut: true,
  });
  if (code === undefined) return;
  const pairing = code ? readPairingCode(code) : undefined;
  if (pairing) await secrets.store(pairing.url, pairing.token);
  await workspace.getConfiguration("truenib").update("server.url", pairing?.url, ConfigurationTarget.Global);
}
