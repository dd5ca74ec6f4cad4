import { readFileSync } from "node:fs";
import * as vscode from "vscode";
import { Connection } from "./connection";
import { fillNextGap, insertGap } from "./gaps";
import { Program } from "./program";
import { PREVIEW_SCHEME, previewProvider, rewrite } from "./rewrite";
import { areSuggestionsOn, Status } from "./status";

let connection: Connection | undefined;

function inEditor(command: (editor: vscode.TextEditor) => unknown): () => unknown {
  return () => vscode.window.activeTextEditor && command(vscode.window.activeTextEditor);
}

function toggleSuggestions(): Thenable<void> {
  const settings = vscode.workspace.getConfiguration("jeas");
  const isGlobal = settings.inspect("suggestions")?.workspaceValue === undefined;
  return settings.update("suggestions", !areSuggestionsOn(), isGlobal);
}

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("JEAS", { log: true });
  const status = new Status();
  const server = (connection = new Connection(new Program(context, log), status, log));
  const withServer = (command: typeof rewrite) =>
    inEditor((editor) => {
      const client = server.running();
      return client && command(client, editor);
    });
  const commands = {
    insertGap: inEditor(insertGap),
    fillNextGap: withServer(fillNextGap),
    rewrite: withServer(rewrite),
    toggleSuggestions,
    restart: () => server.restart(),
    openSample: async () => {
      const content = readFileSync(context.asAbsolutePath("dist/draft.tex"), "utf8");
      await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: "latex", content }));
    },
  };
  context.subscriptions.push(
    log,
    status,
    ...Object.entries(commands).map(([name, command]) => vscode.commands.registerCommand(`jeas.${name}`, command)),
    vscode.workspace.registerTextDocumentContentProvider(PREVIEW_SCHEME, previewProvider),
    vscode.workspace.onDidChangeConfiguration((change) => {
      status.show();
      if (["serverPath", "pythonPath", "downloads"].some((name) => change.affectsConfiguration(`jeas.${name}`))) void server.restart();
    }),
  );
  void server.restart();
}

export function deactivate(): Promise<void> | undefined {
  return connection?.stop();
}
