// Runs pack.py inside Pyodide, with the folder that the command line names as /work.

import { readFileSync } from "node:fs";
import { argv } from "node:process";
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide();
pyodide.mountNodeFS("/work", argv[2]);
pyodide.runPython(readFileSync(new URL("pack.py", import.meta.url), "utf8"));
