/** Offer the rewrites of a sentence, each shown as a diff until one is chosen. */
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { apply, Offer, offers } from "./actions";

export const PREVIEW_SCHEME = "jeas-preview";
const previews = new Map<string, string>();
export const previewProvider: vscode.TextDocumentContentProvider = {
  provideTextDocumentContent: (uri) => previews.get(uri.query),
};
let previewCount = 0;

interface Choice extends Offer {
  preview: vscode.Uri;
}

function edited(document: vscode.TextDocument, edits: vscode.TextEdit[]): string {
  const replace = (text: string, { range, newText }: vscode.TextEdit) =>
    text.slice(0, document.offsetAt(range.start)) + newText + text.slice(document.offsetAt(range.end));
  return edits.reduceRight(replace, document.getText());
}

function withPreview(document: vscode.TextDocument, offer: Offer): Choice {
  const query = String(previewCount++);
  previews.set(query, edited(document, offer.edit.get(document.uri)));
  return { ...offer, preview: document.uri.with({ scheme: PREVIEW_SCHEME, query }) };
}

async function closePreviews(): Promise<void> {
  const isPreview = ({ input }: vscode.Tab) => input instanceof vscode.TabInputTextDiff && input.modified.scheme === PREVIEW_SCHEME;
  await vscode.window.tabGroups.close(vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.filter(isPreview)));
  previews.clear();
}

export async function rewrite(client: LanguageClient, editor: vscode.TextEditor): Promise<void> {
  const { document, selection, viewColumn } = editor;
  const offered = (await offers(client, editor, "refactor.rewrite")).map((offer) => withPreview(document, offer));
  if (!offered.length) return;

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
  if (choice) await apply(document, choice);
}
