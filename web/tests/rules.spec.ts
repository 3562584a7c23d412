import { deflateSync } from "node:zlib";
import { expect, type Page } from "@playwright/test";
import { command, commandJson, downloaded, expectAccessible, press, serve, test } from "./fixtures";

const editor = (page: Page) => page.getByRole("textbox", { name: "Rules, in Python" });
const rulesOf = (...lines: string[]) =>
  ["from deckodds import game, roll", "@game", "def mine():", ...lines.map((line) => `    ${line}`)].join(
    "\n",
  );

async function solve(page: Page, source: string): Promise<void> {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(source);
  await page.keyboard.press("ControlOrMeta+Enter");
}

test("the founding games have the answers of the command line", async ({ page, site }) => {
  await page.goto(site.url);
  await expect(page.getByTestId("fraction")).toHaveText("1/13");
  await expect(page.getByRole("region", { name: "Answer" })).toContainText("7.692% 1 in 13");
  await expect(page.getByRole("img", { name: "Chart: distribution of turned" })).toBeVisible();

  await press(page, "Ride the Bus");
  await press(page, "Show every digit");
  await expect(page.getByTestId("fraction")).toHaveText(commandJson("solve", "ride-the-bus").value);

  await page.getByLabel("cards", { exact: true }).fill("8");
  await expect(page.getByText("The rules have changed")).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(page.getByTestId("fraction")).toHaveText("41/180");
  expect(await downloaded(page, "every decision")).toBe(
    command("solve", "ride-the-bus", "cards=8", "--strategy", "--format", "csv"),
  );

  await page.getByLabel("Values").fill("2..6");
  await press(page, "Plot");
  await expect(page.getByRole("img", { name: "Chart: sweep of cards" }).locator("circle")).toHaveCount(5);
  const column = (csv: string) =>
    csv
      .split("\n")
      .map((row) => row.split(",")[1])
      .slice(1);
  expect(column(await downloaded(page, "sweep of cards"))).toEqual(
    column(command("sweep", "ride-the-bus", "cards=2..6", "--format", "csv")),
  );
  await expectAccessible(page);
});

test("a game with secrets shows its mixes", async ({ page, site }) => {
  await page.goto(site.url);
  await solve(page, command("games", "le-her"));
  await expect(page.getByTestId("fraction")).toHaveText("11327/22100");
  await expect(page.getByRole("cell", { name: "swap 3/8 of the time, or else keep" })).toBeVisible();
  expect(await downloaded(page, "every decision")).toBe(
    command("solve", "le-her", "--strategy", "--format", "csv"),
  );
});

test("rules that fail, never end or are too big leave the page working", async ({ page, site }) => {
  await page.goto(site.url);
  await solve(page, rulesOf("face = roll(6)", "return 1 // (face - 3)"));
  await expect(page.getByRole("alert")).toContainText("ZeroDivisionError");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("return 1 // (face - 3)");

  // A simulation has no threads to watch it here.
  const endless = rulesOf("while True:", "    roll(2)");
  await solve(page, `${endless}\nimport deckodds\ndeckodds.simulate(mine, timeout=0.1)`);
  await expect(page.getByRole("alert")).toContainText("it may never end");

  // No limit that is checked between steps can end this one call.
  const started = page.waitForEvent("console", (message) => message.text() === "started");
  await solve(page, rulesOf("print('started')", "return 9 ** 9 ** 9 > 0"));
  await started;
  await press(page, "Stop");
  await expect(page.getByRole("alert")).toContainText("Stopped");

  // The gambler's ruin returns to positions, which needs the solver of linear equations.
  await solve(page, rulesOf("at = 1", "while 0 < at < 7:", "    at += roll([-1, 1])", "return at == 7"));
  await expect(page.getByTestId("fraction")).toHaveText("1/7");

  await page.getByLabel("Time limit").selectOption("2");
  await solve(page, rulesOf("return hash(str([roll(1000), roll(1000), roll(1000), roll(1000)])) % 2 == 0"));
  await expect(page.getByRole("alert")).toContainText("Too big for a browser");
  await expect(page.getByRole("alert")).toContainText("deckodds solve rules.py:mine");
  await press(page, "Estimate it here");
  await expect(page.getByRole("region", { name: "Estimate" })).toContainText(/about (4[4-9]|5[0-5])[.%]/);
});

test("code from a link waits for a click, reaches no other host, and destroys no work", async ({
  page,
  site,
}) => {
  const received: unknown[] = [];
  const elsewhere = await serve((request, response) => {
    received.push(request.url);
    response.writeHead(200, { "Access-Control-Allow-Origin": "*" }).end();
  });
  const source = `import js
from deckodds import game

print("ran")
def tried(action):
    try:
        action()
    except Exception:
        return "refused"
    return "allowed"

request = js.XMLHttpRequest.new()
request.open("GET", "${elsewhere.origin}/", False)
FOUND = f"<b>{tried(request.send)} {tried(lambda: js.indexedDB.open('any'))}</b>"
del request

@game
def mine():
    return FOUND
`;
  const runs: string[] = [];
  page.on("console", (message) => message.text() === "ran" && runs.push("ran"));
  await page.goto(site.url);
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(source);
  await press(page, "Share");
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await press(page, "Close");
  await expect(page.getByRole("button", { name: "Share", exact: true })).toBeFocused();
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(rulesOf("return roll(6) == 6"));
  await page.reload();
  await expect(editor(page)).toContainText("return roll(6) == 6");

  await page.goto(link);
  const waiting = page.getByText("This code came from a link, and has not been run.");
  await expect(waiting).toBeVisible();
  await page.reload();
  await expect(waiting).toBeVisible();
  await expect(editor(page)).toContainText("XMLHttpRequest");
  await press(page, "Solve");
  await expect(page.locator(".named-bars")).toContainText("<b>refused refused</b>");
  elsewhere.close();
  expect({ runs, received }).toEqual({ runs: ["ran"], received: [] });

  await press(page, /^Your rules/);
  await press(page, /^mine/);
  await expect(editor(page)).toContainText("return roll(6) == 6");

  const packed = (work: unknown) => deflateSync(JSON.stringify(work)).toString("base64url");
  for (const [bad, message] of [
    [link.slice(0, -9), "damaged"],
    [link.replace("#v=1", "#v=2"), "another version"],
    [`${site.url}#v=1&rules=${packed({ source: 5 })}`, "damaged"],
    [`${site.url}#v=1&rules=${packed("x".repeat(5e6))}`, "more than the playground accepts"],
  ] as const) {
    await page.goto(bad);
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(editor(page)).toContainText("return roll(6) == 6");
    await press(page, "Dismiss");
  }
});

test("a dialog that has closed leaves the focus where the visitor puts it", async ({ page, site }) => {
  await page.goto(site.url);
  await press(page, "Share");
  await page.getByRole("button", { name: "Close" }).evaluate(async (close: HTMLElement) => {
    close.click();
    await Promise.resolve();
    document.querySelector<HTMLElement>(".cm-content")?.focus();
    await new Promise((done) => setTimeout(done, 200));
  });
  await expect(editor(page)).toBeFocused({ timeout: 1000 });
});
