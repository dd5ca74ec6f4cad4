/** Offer the rewrites of a sentence, each shown as a diff until one is chosen. */
import * as vscode from "vscode";
import { CodeAction, CodeActionRequest, LanguageClient } from "vscode-languageclient/node";

export const PREVIEW_SCHEME = "jeas-preview";
const previews = new Map<string, string>();
export const previewProvider: vscode.TextDocumentContentProvider = {
  provideTextDocumentContent: (uri) => previews.get(uri.query),
};
let previewCount = 0;

interface Choice extends vscode.QuickPickItem {
  edit: vscode.WorkspaceEdit;
  preview: vscode.Uri;
}

function edited(document: vscode.TextDocument, edits: vscode.TextEdit[]): string {
  const apply = (text: string, { range, newText }: vscode.TextEdit) =>
    text.slice(0, document.offsetAt(range.start)) + newText + text.slice(document.offsetAt(range.end));
  return edits.reduceRight(apply, document.getText());
}

async function choices(client: LanguageClient, editor: vscode.TextEditor, token: vscode.CancellationToken): Promise<Choice[]> {
  const { document, selection } = editor;
  const params = {
    textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(document),
    range: client.code2ProtocolConverter.asRange(selection),
    context: { diagnostics: [], only: ["refactor.rewrite"] },
  };
  const actions = ((await client.sendRequest(CodeActionRequest.type, params, token)) ?? []) as CodeAction[];
  return Promise.all(
    actions.map(async (action) => {
      const edit = await client.protocol2CodeConverter.asWorkspaceEdit(action.edit ?? {});
      const query = String(previewCount++);
      previews.set(query, edited(document, edit.get(document.uri)));
      // "$(name)" in a label would be drawn as an icon.
      const label = action.title.replace(/^[^:]*: /, "").replaceAll("$(", "\\$(");
      return { label, edit, preview: document.uri.with({ scheme: PREVIEW_SCHEME, query }) };
    }),
  );
}

async function closePreviews(): Promise<void> {
  const isPreview = ({ input }: vscode.Tab) => input instanceof vscode.TabInputTextDiff && input.modified.scheme === PREVIEW_SCHEME;
  await vscode.window.tabGroups.close(vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.filter(isPreview)));
  previews.clear();
}

export async function rewrite(client: LanguageClient, editor: vscode.TextEditor): Promise<void> {
  const { document, selection, viewColumn } = editor;
  const version = document.version;
  const waiting = { location: vscode.ProgressLocation.Notification, title: vscode.l10n.t("Rewriting"), cancellable: true };
  const offered = await vscode.window.withProgress(waiting, (_, token) =>
    choices(client, editor, token).catch((error: unknown) => (token.isCancellationRequested ? undefined : Promise.reject(error))),
  );
  if (!offered) return;
  if (!offered.length) return void vscode.window.showInformationMessage(vscode.l10n.t("JEAS has no better wording for this."));

  await vscode.window.showTextDocument(document, { viewColumn, preview: false }); // Or the diff would take its tab.
  let showing: Thenable<unknown> | undefined;
  const choice = await vscode.window.showQuickPick(offered, {
    placeHolder: vscode.l10n.t("Enter applies the rewrite; Escape keeps your text"),
    ignoreFocusOut: true,
    onDidSelectItem: (item) => {
      const options = { preview: true, preserveFocus: true, selection };
      showing = vscode.commands.executeCommand("vscode.diff", document.uri, (item as Choice).preview, vscode.l10n.t("Draft ↔ Rewrite"), options);
    },
  });
  await showing;
  await closePreviews();
  await vscode.window.showTextDocument(document, viewColumn);
  if (choice && (document.version !== version || !(await vscode.workspace.applyEdit(choice.edit)))) {
    void vscode.window.showWarningMessage(vscode.l10n.t("The text has changed, so the rewrite was not applied."));
  }
}
