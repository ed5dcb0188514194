/** Bundles the extension and writes clients/truenib.vsix, or the file named on the command line. */

import { copyFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const here = import.meta.dirname;
const shared = { absWorkingDir: here, bundle: true, minify: true, outdir: "dist" };

await build({ ...shared, entryPoints: ["src/extension.ts"], platform: "node", external: ["vscode"] });
await build({ ...shared, entryPoints: ["media/view.js", "media/view.css"] });
await copyFile(join(here, "../../LICENSE"), join(here, "dist/LICENSE"));
await createVSIX({
  cwd: here,
  packagePath: resolve(process.argv[2] ?? join(here, "../truenib.vsix")),
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
