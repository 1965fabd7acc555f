// For checkers.py. Each line of input is a JSON list of sentences, and each line of output has
// them with Harper's first suggestions. harper.js must be installed in the working folder.
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const installed = (name) => import(pathToFileURL(`node_modules/harper.js/dist/${name}.js`));
const { LocalLinter } = await installed("index");
const { binary } = await installed("binary");

for await (const line of createInterface({ input: process.stdin })) {
  // A linter remembers the sentences that it has seen, so each round has its own.
  const linter = new LocalLinter({ binary });
  await linter.lint("Thsi warms it up.");
  const start = performance.now();
  const answers = [];
  for (let text of JSON.parse(line)) {
    for (const lint of (await linter.lint(text, { language: "plaintext" })).reverse()) {
      const [first] = lint.suggestions();
      if (first) text = await linter.applySuggestion(text, lint, first);
    }
    answers.push(text);
  }
  console.log(JSON.stringify({ answers, seconds: (performance.now() - start) / 1000 }));
}
