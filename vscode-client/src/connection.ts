/** Start, watch and restart the language server. */
import * as vscode from "vscode";
import { InitializeParams, LanguageClient, LanguageClientOptions, State } from "vscode-languageclient/node";
import { Program, run } from "./program";
import { areSuggestionsOn, Status } from "./status";

const LANGUAGES = ["latex", "tex", "markdown", "plaintext"];

class JeasClient extends LanguageClient {
  /** Ask for pushed diagnostics: only those hold back an underline from the word being typed. */
  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    delete params.capabilities.textDocument?.diagnostic;
  }
}

export class Connection {
  private client?: LanguageClient;
  private restarting = Promise.resolve();

  constructor(
    private readonly program: Program,
    private readonly status: Status,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** The running client; if there is none, the writer is told. */
  running(): LanguageClient | undefined {
    if (this.client?.isRunning()) return this.client;
    void vscode.window.showWarningMessage(vscode.l10n.t("JEAS is not running. Run “JEAS: Restart”."));
    return undefined;
  }

  restart(): Promise<void> {
    return (this.restarting = this.restarting.then(() => this.start().catch((error: Error) => void this.explain(error))));
  }

  async stop(): Promise<void> {
    await this.client?.dispose().catch((error: Error) => this.log.warn(error.message));
    this.client = undefined;
  }

  private async start(): Promise<void> {
    await this.stop();
    this.status.setState("starting");
    const command = await this.program.find();
    if (!command) return this.status.setState("stopped");
    // A broken install explains itself here, where the protocol would only report a closed connection.
    await run(command, ["--check"], this.program.storage, (text) => this.log.append(text));
    const mayDownload = vscode.workspace.getConfiguration("jeas").get("downloads", true);
    const options = { cwd: this.program.storage, env: { ...process.env, ...(mayDownload ? {} : { JEAS_DOWNLOADS: "off" }) } };
    // The client library starts a crashed server again, unless it crashes five times in three minutes.
    this.client = new JeasClient("jeas", "JEAS", { command, args: ["--stdio"], options }, this.clientOptions());
    this.client.onDidChangeState(({ newState }) =>
      this.status.setState(newState === State.Running ? "ready" : newState === State.Starting ? "starting" : "stopped"),
    );
    await this.client.start();
  }

  private clientOptions(): LanguageClientOptions {
    return {
      documentSelector: LANGUAGES.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme }))),
      outputChannel: this.log,
      middleware: {
        provideInlineCompletionItems: (document, position, context, token, next) =>
          areSuggestionsOn() ? next(document, position, context, token) : [],
        handleWorkDoneProgress: (token, progress, next) => {
          this.status.setWork(String(token), progress.kind === "end" ? undefined : (progress.message ?? ""));
          next(token, progress);
        },
      },
    };
  }

  private async explain(error: Error): Promise<void> {
    this.status.setState("stopped");
    const [settings, log] = [vscode.l10n.t("Open Settings"), vscode.l10n.t("Show Log")];
    const choice = await vscode.window.showErrorMessage(vscode.l10n.t("JEAS could not start: {0}", error.message), settings, log);
    if (choice === settings) await vscode.commands.executeCommand("workbench.action.openSettings", "jeas.");
    if (choice === log) this.log.show();
  }
}
