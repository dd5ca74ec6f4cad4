/** Ask the server for code actions ourselves: VS Code's own menu gives up on a slow answer when the cursor has just moved. */
import * as vscode from "vscode";
import { CodeAction, CodeActionRequest, LanguageClient } from "vscode-languageclient/node";

export interface Offer extends vscode.QuickPickItem {
  edit: vscode.WorkspaceEdit;
  version: number;
}

/** What the server offers for the selection. If that is nothing, the writer is told. */
export async function offers(client: LanguageClient, editor: vscode.TextEditor, kind: string): Promise<Offer[]> {
  const { document, selection } = editor;
  const version = document.version;
  const params = {
    textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(document),
    range: client.code2ProtocolConverter.asRange(selection),
    context: { diagnostics: [], only: [kind] },
  };
  const waiting = { location: vscode.ProgressLocation.Notification, title: vscode.l10n.t("Looking for words"), cancellable: true };
  const actions = await vscode.window.withProgress(waiting, (_, token) =>
    client.sendRequest(CodeActionRequest.type, params, token).catch((error: unknown) => (token.isCancellationRequested ? null : Promise.reject(error))),
  );
  if (actions?.length === 0) void vscode.window.showInformationMessage(vscode.l10n.t("JEAS has no better wording for this."));
  return Promise.all(
    ((actions ?? []) as CodeAction[]).filter(({ edit }) => edit).map(async ({ title, edit }) => ({
      label: title.replace(/^[^:]*: /, "").replaceAll("$(", "\\$("), // "$(name)" would be drawn as an icon.
      edit: await client.protocol2CodeConverter.asWorkspaceEdit(edit ?? {}),
      version,
    })),
  );
}

export async function apply(document: vscode.TextDocument, offer: Offer): Promise<void> {
  if (document.version !== offer.version || !(await vscode.workspace.applyEdit(offer.edit))) {
    void vscode.window.showWarningMessage(vscode.l10n.t("The text has changed, so nothing was applied."));
  }
}
