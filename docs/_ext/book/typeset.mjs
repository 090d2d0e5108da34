// KaTeX for the build: one request on each line in, and one reply on each line out.

import { stdin, stdout } from "node:process";
import { createInterface } from "node:readline";
import katex from "katex";

for await (const line of createInterface({ input: stdin })) {
  const { latex, katex_options: options } = JSON.parse(line);
  let reply;
  try {
    reply = { html: katex.renderToString(latex, options) };
  } catch (error) {
    reply = { error: String(error) };
  }
  stdout.write(`${JSON.stringify(reply)}\n`);
}
