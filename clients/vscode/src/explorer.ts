/** Adds or learns from files and folders. They are uploaded, because the server reads no disk for a client. */

import { posix } from "node:path";
import { FileType, ProgressLocation, Uri, window, workspace } from "vscode";
import type { AddedSources } from "../../pane/types";
import { describeAdded, describeFailures, describeLearned, reasonFor, refuseIfTooLarge } from "../../pane/wording";
import type { Connection } from "./connection";

type Failure = AddedSources["failures"][number];

/** The files in a folder, without hidden ones and without following links, which may loop. */
async function filesUnder(uri: Uri, type: FileType): Promise<Uri[]> {
  if (!(type & FileType.Directory)) return [uri];
  const entries = (await workspace.fs.readDirectory(uri)).filter(
    ([name, kind]) => !name.startsWith(".") && name !== "node_modules" && !(kind & FileType.SymbolicLink),
  );
  return (await Promise.all(entries.map(([name, kind]) => filesUnder(Uri.joinPath(uri, name), kind)))).flat();
}

/** The Explorer passes what was clicked and what is selected. The Command Palette passes nothing. */
async function chosenFiles(clicked?: Uri, selected?: Uri[]): Promise<Uri[]> {
  const chosen = selected?.length
    ? selected
    : clicked
      ? [clicked]
      : await window.showOpenDialog({ canSelectMany: true });
  const found = (chosen ?? []).map(async (uri) => filesUnder(uri, (await workspace.fs.stat(uri)).type));
  return (await Promise.all(found)).flat();
}

async function uploadEach<Result>(connection: Connection, method: string, files: Uri[]) {
  const client = await connection.started();
  const results: Result[] = [];
  const failures: Failure[] = [];
  const options = { location: ProgressLocation.Notification, title: "truenib is reading", cancellable: true };
  await window.withProgress(options, async (progress, token) => {
    for (const file of files) {
      if (token.isCancellationRequested) break;
      const name = posix.basename(file.path);
      progress.report({ message: name, increment: 100 / files.length });
      try {
        refuseIfTooLarge(name, (await workspace.fs.stat(file)).size);
        const base64 = Buffer.from(await workspace.fs.readFile(file)).toString("base64");
        results.push(await client.sendRequest<Result>(method, { name, base64, uri: file.toString() }));
      } catch (error) {
        failures.push({ source: name, reason: reasonFor(error) });
      }
    }
  });
  return { results, failures };
}

/** Notifications turn `[words](address)` into links that can run commands, so a file's name must not form one. */
function report(message: string, failed: boolean): void {
  (failed ? window.showWarningMessage : window.showInformationMessage)(message.replaceAll("](", "] ("));
}

export async function addSources(connection: Connection, clicked?: Uri, selected?: Uri[]): Promise<void> {
  const files = await chosenFiles(clicked, selected);
  if (!files.length) return;
  const { results, failures } = await uploadEach<AddedSources>(connection, "truenib/addSource", files);
  const all = [...results, { added: 0, unchanged: 0, failures }];
  report(
    describeAdded(all),
    all.some((result) => result.failures.length),
  );
}

export async function learn(connection: Connection, clicked?: Uri, selected?: Uri[]): Promise<void> {
  const files = await chosenFiles(clicked, selected);
  if (!files.length) return;
  const { results, failures } = await uploadEach<{ words: number }>(connection, "truenib/learn", files);
  const words = results.reduce((sum, result) => sum + result.words, 0);
  report([describeLearned(words), ...describeFailures(failures)].join(" "), failures.length > 0);
}
