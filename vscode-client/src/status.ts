import * as vscode from "vscode";

export const areSuggestionsOn = () => vscode.workspace.getConfiguration("jeas").get("suggestions", true);

/** The status bar item. */
export class Status implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("jeas.status", vscode.StatusBarAlignment.Right);
  private readonly work = new Map<string, string>();
  private state: "starting" | "ready" | "stopped" = "starting";

  constructor() {
    this.item.name = "JEAS";
    this.show();
    this.item.show();
  }

  setState(state: typeof this.state): void {
    this.state = state;
    this.work.clear();
    this.show();
  }

  /** The server's progress tokens begin with the kind of work. No `detail` means that the work has ended. */
  setWork(token: string, detail?: string): void {
    if (detail === undefined) this.work.delete(token);
    else this.work.set(token, detail);
    this.show();
  }

  show(): void {
    const tokens = [...this.work.keys()];
    const work = tokens.some((token) => token.startsWith("prepare")) ? "preparing a model" : tokens.length ? "checking" : "";
    const icon = work || this.state === "starting" ? "sync~spin" : this.state === "ready" ? "check" : "error";
    const note = areSuggestionsOn() ? "" : `, ${vscode.l10n.t("suggestions off")}`;
    this.item.text = `$(${icon}) JEAS: ${vscode.l10n.t(work || this.state)}${note}`;
    this.item.tooltip = [...this.work.values()].join("\n");
    this.item.command = this.state === "stopped" ? "jeas.restart" : "jeas.toggleSuggestions";
  }

  dispose(): void {
    this.item.dispose();
  }
}
