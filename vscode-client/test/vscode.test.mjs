// The packaged extension in a real VS Code: code-server, driven in Chromium. Both must be on PATH, as must jeas-lsp.
// SCREENSHOTS names a folder for the README's pictures.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";

const which = (name) => execFileSync("which", [name], { encoding: "utf8" }).trim();
const home = fs.mkdtempSync(path.join(tmpdir(), "jeas-vscode-"));
const [folder, data] = ["paper", "data"].map((name) => path.join(home, name));
const settingsFile = path.join(data, "User", "settings.json");
const DRAFT = String.raw`\section{Results}
\label{sec:results}

We measured the thermal conductivity of each thin film with a laser flash method.
Table~\ref{tab:films} \_\_mask\_\_ that the thermal conductivity falls by 35\% at $T = 80$~K.
These results suggests that the films are porous.
In our knowledge, this is first report of such effect in $\mathrm{SnSe}$.

`;
let server, browser, page;

function configure(settings) {
  const quiet = { "workbench.startupEditor": "none", "workbench.secondarySideBar.defaultVisibility": "hidden", "chat.disableAIFeatures": true };
  const looks = { "editor.fontSize": 16, "editor.minimap.enabled": false, "editor.wordWrap": "on", "workbench.activityBar.location": "hidden" };
  const untrusted = { "security.workspace.trust.startupPrompt": "never", "security.workspace.trust.banner": "never" };
  fs.writeFileSync(settingsFile, JSON.stringify({ ...quiet, ...looks, ...untrusted, ...settings }));
}

const editorText = async () => (await page.locator(".editor-instance .view-lines").first().innerText()).replace(/\s+/g, " ");
const status = (text) => page.locator(".statusbar-item", { hasText: text }).first().waitFor();
const picture = (name) => process.env.SCREENSHOTS && page.screenshot({ path: path.join(process.env.SCREENSHOTS, name) });
const serverProcess = () => Number(execFileSync("pgrep", ["-n", "-f", `^[^ ]*python[^ ]* ${home}/.*jeas-lsp --stdio`]));

async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key, { delay: 30 });
}

async function until(condition) {
  for (let tries = 0; !(await condition()); tries++) {
    assert.ok(tries < 300, `Still not so: ${condition}\n${await editorText()}`);
    await page.waitForTimeout(200);
  }
}

async function goTo(place) {
  await press("Control+G");
  await page.locator(".quick-input-box input").fill(`:${place}`);
  await press("Enter");
}

async function chooseAction(text) {
  await page.locator(".action-widget .monaco-list-row.focused", { hasText: text }).waitFor();
  await page.waitForTimeout(300);
}

before(async () => {
  fs.mkdirSync(path.join(folder, ".vscode"), { recursive: true });
  // The folder is not trusted until the last test, so this choice of a program must have no effect before then.
  fs.writeFileSync(path.join(folder, ".vscode", "settings.json"), JSON.stringify({ "jeas.serverPath": path.join(home, "missing") }));
  fs.mkdirSync(path.dirname(settingsFile), { recursive: true });
  fs.writeFileSync(path.join(folder, "paper.tex"), DRAFT);
  configure({ "jeas.pythonPath": which("python3") });
  const [codeServer, executablePath] = [which("code-server"), which("chromium")];
  const options = ["--user-data-dir", data, "--extensions-dir", path.join(home, "extensions"), "--config", path.join(home, "config.yaml")];
  // Without a jeas-lsp on PATH, so that the extension has to install its own.
  const PATH = process.env.PATH.split(":").filter((entry) => !fs.existsSync(path.join(entry, "jeas-lsp"))).join(":");
  // code-server needs the Node.js that lies beside it.
  const env = { ...process.env, PATH: `${path.dirname(codeServer)}:${PATH}`, EXTENSIONS_GALLERY: "{}" };
  execFileSync(codeServer, [...options, "--install-extension", path.resolve("jeas.vsix")], { env });
  const flags = "--auth none --bind-addr 127.0.0.1:0 --disable-telemetry --disable-update-check";
  server = spawn(codeServer, [...options, ...flags.split(" ")], { env, detached: true });
  const address = await new Promise((resolve) =>
    server.stdout.on("data", (line) => /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.forEach(resolve)),
  );
  browser = await chromium.launch({ executablePath });
  page = await browser.newPage({ viewport: { width: 1100, height: 480 } });
  page.setDefaultTimeout(180_000);
  await page.route((url) => url.protocol.startsWith("http") && url.origin !== address, (route) => route.abort());
  await page.goto(`${address}/?folder=${folder}`);
  await page.getByRole("treeitem", { name: "paper.tex" }).dblclick();
  await page.locator(".view-lines").first().click();
  await press("Control+B");
});

after(async () => {
  await browser?.close();
  if (server) process.kill(-server.pid, "SIGKILL");
  fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
});

test("installs its server, and underlines errors and gaps", async () => {
  await page.getByRole("button", { name: "Install", exact: true }).click();
  await status("JEAS: ready");
  await page.locator(".squiggly-warning").first().waitFor();
  await page.locator(".squiggly-info").first().waitFor();
  await page.locator(".view-lines").first().click();
});

test("shows ghost text in the paper's own terms, which Tab accepts", async () => {
  await press("Control+End");
  await page.keyboard.type("Pores lower the thermal con", { delay: 60 });
  await page.locator(".ghost-text-decoration", { hasText: "ductivity" }).first().waitFor();
  await picture("suggestion.png");
  await press("Tab");
  await until(async () => !(await page.locator(".ghost-text-decoration", { hasText: "ductivity" }).count()));
  assert.match(await editorText(), /Pores lower the thermal conductivity/);
});

test("fills the next gap", async () => {
  await press("Escape", "Alt+J", "F");
  await page.locator(".quick-input-list .monaco-list-row.focused", { hasText: "Fill with “shows”" }).waitFor();
  await page.waitForTimeout(1000); // For the progress notice to fade.
  await picture("fill.png");
  await press("Enter");
  await until(async () => (await editorText()).includes("films} shows that"));
});

test("explains an error and applies its fix", async () => {
  await goTo("6:17");
  await page.waitForTimeout(1000);
  await press("Control+K", "Control+I");
  await page.locator(".monaco-hover", { hasText: "head of its subject" }).first().waitFor();
  await press("Escape", "Control+.");
  await chooseAction("Change to “suggest”");
  await press("Enter");
  await until(async () => (await editorText()).includes("results suggest that"));
});

test("shows a rewrite as a diff before applying it", async () => {
  await goTo("7:5");
  await press("Alt+J", "R");
  await page.locator(".monaco-diff-editor .char-insert").first().waitFor();
  await picture("rewrite.png");
  await press("Enter");
  await until(async () => !(await page.locator(".monaco-diff-editor").count()));
  await until(async () => /the first report .*SnSe/.test(await editorText()));
});

test("inserts the gap that compiles, and toggles suggestions", async () => {
  await press("Control+End", "Space", "Alt+J", "G");
  await until(async () => (await editorText()).includes(String.raw`\_\_mask\_\_`));
  await press("Alt+J", "S");
  await status("suggestions off");
});

test("restarts a crashed server, and checks an unsaved file", async () => {
  process.kill(serverProcess(), "SIGKILL");
  await press("F1");
  await page.locator(".quick-input-box input").fill(">JEAS: Open a Sample Draft");
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "Open a Sample Draft" }).first().click();
  await until(async () => (await editorText()).includes("Introduction"));
  await page.locator(".squiggly-warning").first().waitFor();
  await status("JEAS: ready");
});

test("lets a workspace choose the program once it is trusted, and says why a start failed", async () => {
  await page.locator(".statusbar-item", { hasText: "Restricted Mode" }).click();
  await page.getByRole("button", { name: /^Trust\b/ }).first().click();
  await page.locator(".notification-toast", { hasText: "jeas.serverPath must be the full path" }).waitFor();
  await status("JEAS: stopped");
});
