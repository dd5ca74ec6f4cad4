/** Find `jeas-lsp`, or install it into the extension's own storage. */
import { execFile } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";

const isWindows = process.platform === "win32";
const executable = (name: string) => (isWindows ? `${name}.exe` : name);

/** VS Code itself withholds an untrusted workspace's value, as `restrictedConfigurations` asks. */
const setting = (name: string) => vscode.workspace.getConfiguration("jeas").get(name, "");

/** A relative entry of PATH could point into the workspace, so it does not count. */
function onPath(name: string): string[] {
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return folders.map((folder) => path.join(folder, executable(name))).filter((file) => fs.existsSync(file));
}

export function run(program: string, args: string[], cwd: string, onOutput?: (text: string) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { cwd, maxBuffer: 1 << 26 }, (error, _, stderr) =>
      error ? reject(new Error(stderr.trim().split("\n").at(-1) || error.message)) : resolve(),
    );
    child.stdout?.on("data", (text: string) => onOutput?.(text));
    child.stderr?.on("data", (text: string) => onOutput?.(text));
  });
}

async function findPython(cwd: string): Promise<string> {
  const chosen = setting("pythonPath");
  for (const python of chosen ? [chosen] : ["python3", "python", "py"].flatMap(onPath)) {
    const isRecent = run(python, ["-c", "import sys; sys.exit(sys.version_info < (3, 11))"], cwd);
    if (await isRecent.then(() => true, () => false)) return python;
  }
  throw new Error(vscode.l10n.t("Python 3.11 or newer was not found. Install it, or set jeas.pythonPath."));
}

export class Program {
  readonly storage: string;
  private readonly environment: string;
  private readonly receipt: string;
  private readonly version: string;

  constructor(private readonly context: vscode.ExtensionContext, private readonly log: vscode.OutputChannel) {
    this.storage = context.globalStorageUri.fsPath;
    this.environment = path.join(this.storage, "server");
    this.version = context.extension.packageJSON.version;
    this.receipt = path.join(this.environment, `installed-${this.version}`);
    fs.mkdirSync(this.storage, { recursive: true });
  }

  private own(name: string): string {
    return path.join(this.environment, isWindows ? "Scripts" : "bin", executable(name));
  }

  /** Undefined if there is none and the writer declines to install it. */
  async find(): Promise<string | undefined> {
    const chosen = setting("serverPath");
    if (chosen && !(path.isAbsolute(chosen) && fs.existsSync(chosen))) {
      throw new Error(vscode.l10n.t("jeas.serverPath must be the full path of a program, but it is {0}", chosen));
    }
    const found = chosen || (fs.existsSync(this.receipt) ? this.own("jeas-lsp") : onPath("jeas-lsp")[0]);
    if (found) return found;
    const offer = vscode.l10n.t("JEAS needs its language server. Install it into the extension's own storage (about 250 MB)?");
    if (!(await vscode.window.showInformationMessage(offer, vscode.l10n.t("Install")))) return undefined;
    const options = { location: vscode.ProgressLocation.Notification, title: vscode.l10n.t("Installing JEAS") };
    await vscode.window.withProgress(options, (progress) => this.install(progress));
    return this.own("jeas-lsp");
  }

  private async install(progress: vscode.Progress<{ message: string }>): Promise<void> {
    const show = (text: string) => {
      this.log.append(text);
      const step = /^(?:Collecting [\w-]+|Installing)/m.exec(text);
      if (step) progress.report({ message: step[0] });
    };
    const bundled = this.context.asAbsolutePath("dist");
    const wheels = fs.readdirSync(bundled).filter((name) => name.endsWith(".whl")).map((name) => path.join(bundled, name));
    await run(await findPython(this.storage), ["-m", "venv", "--clear", this.environment], this.storage, show);
    await run(this.own("python"), ["-m", "pip", "install", "--only-binary", ":all:", ...wheels], this.storage, show);
    fs.writeFileSync(this.receipt, "");
  }
}
