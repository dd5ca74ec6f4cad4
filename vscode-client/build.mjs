// Bundle the client, with the server's wheel, so that installing needs no copy of JEAS from a registry.
import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { buildSync } from "esbuild";

rmSync("dist", { recursive: true, force: true });
buildSync({ entryPoints: ["src/extension.ts"], outdir: "dist", bundle: true, platform: "node", external: ["vscode"] });
copyFileSync("../examples/draft.tex", "dist/draft.tex");
copyFileSync("../LICENSE", "dist/LICENSE");
const python = process.platform === "win32" ? "python" : "python3";
execFileSync(python, ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", "dist", ".."], { stdio: "inherit" });
