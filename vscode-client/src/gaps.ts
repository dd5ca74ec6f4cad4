import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { apply, offers } from "./actions";

export async function insertGap(editor: vscode.TextEditor): Promise<void> {
  // Bare underscores would stop a LaTeX build.
  const gap = ["latex", "tex"].includes(editor.document.languageId) ? String.raw`\_\_mask\_\_` : "__mask__";
  await editor.insertSnippet(new vscode.SnippetString().appendText(gap));
}

export async function fillNextGap(client: LanguageClient, editor: vscode.TextEditor): Promise<void> {
  const gaps = vscode.languages
    .getDiagnostics(editor.document.uri)
    .filter(({ source, code }) => source === "jeas" && code === "gap")
    .map(({ range }) => range);
  const gap = gaps.find(({ end }) => end.isAfterOrEqual(editor.selection.start)) ?? gaps[0];
  if (!gap) return void vscode.window.showInformationMessage(vscode.l10n.t("There is no gap to fill."));
  editor.selection = new vscode.Selection(gap.start, gap.end);
  editor.revealRange(gap, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  const fills = await offers(client, editor, "quickfix");
  const fill = fills.length ? await vscode.window.showQuickPick(fills) : undefined;
  if (fill) await apply(editor.document, fill);
}
