// Answers each line of JSON on standard input with one on standard output.
import { createInterface } from "node:readline";
import { cutTitle } from "./titles.ts";

createInterface({ input: process.stdin }).on("line", (line) => {
  const { text, limit } = JSON.parse(line).arguments;
  console.log(JSON.stringify({ ok: cutTitle(text, limit) }));
});
