/** Finds the `truenib` command. It joins the server that another editor has started, or starts one. */

import { access, constants } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { workspace } from "vscode";
import type { ServerOptions } from "vscode-languageclient/node";

export interface FoundServer {
  options: ServerOptions;
  token?: string;
}

const NOT_INSTALLED =
  'truenib is not installed. In the folder that you got it in, run "pipx install ." and it is found within a minute. If it is installed somewhere else, set truenib.server.command.';

/** A desktop launcher's PATH often lacks the folder in which pipx and uv put commands. */
function candidates(command: string): string[] {
  const path = command.replace(/^~(?=[\\/])/, homedir());
  if (isAbsolute(path)) return [path];
  const folders = [...(process.env.PATH ?? "").split(delimiter), join(homedir(), ".local", "bin")].filter(isAbsolute);
  return folders.map((folder) => join(folder, process.platform === "win32" ? `${path}.exe` : path));
}

export async function localServer(): Promise<FoundServer> {
  const settings = workspace.getConfiguration("truenib.server");
  const chosen = settings.get("command", "");
  const model = settings.get("model", "");
  for (const command of candidates(chosen || "truenib")) {
    const runs = await access(command, constants.X_OK).then(
      () => true,
      () => false,
    );
    const args = ["serve", "--stdio", ...(model ? ["--model", model] : [])];
    if (runs) return { options: { command, args, options: { cwd: homedir() } } };
  }
  throw new Error(chosen ? `There is no command at ${chosen}, so ${NOT_INSTALLED}` : NOT_INSTALLED);
}
