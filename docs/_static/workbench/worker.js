// Python, off the page's thread. The first message says what to load, and each later one is a
// call. Replies are {loading, fraction}, {ready}, {progress}, {result} or {error}, and {crash}.

/** @typedef {{name: string, json: string, files: Record<string, Uint8Array>}} Call */

/** @param {string} address */
async function download(address) {
  const response = await fetch(address, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${address} answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/**
 * @param {{page: string, wheel: string}} settings
 * @returns {Promise<(call: Call) => string>}
 */
async function load({ page, wheel }) {
  const runtime = new URL("runtime/", import.meta.url).href;
  const parts = [
    import(`${runtime}pyodide.mjs`).then(({ loadPyodide }) => loadPyodide({ indexURL: runtime })),
    download(wheel),
    download(`${runtime}numpy.zip`),
    download(`${runtime}${page}.zip`),
  ];
  let done = 0;
  /** @param {string} loading */
  const advance = (loading) => postMessage({ loading, fraction: ++done / (parts.length + 2) });
  const [pyodide, covary, numpy, others] = await Promise.all(
    parts.map(async (part) => {
      const loaded = await part;
      advance("Loading Python");
      return loaded;
    }),
  );

  advance("Starting the library");
  // NumPy's compiled parts must be real files. The rest are imported from their archive.
  for (const archive of [covary, numpy]) pyodide.unpackArchive(archive, "zip");
  pyodide.FS.writeFile("/lib/others.zip", others);
  pyodide.pyimport("sys").path.append("/lib/others.zip");
  const workbench = pyodide.pyimport("covary.workbench");
  workbench.listener = (/** @type {string} */ progress) => postMessage({ progress });
  const module = pyodide.pyimport(`covary.workbench.${page}`);
  return ({ name, json, files }) => {
    const contents = pyodide.toPy(files);
    try {
      return workbench.reply(module[name], json, contents);
    } finally {
      contents.destroy();
    }
  };
}

/** @type {((call: Call) => string) | undefined} */
let answer;

addEventListener("message", async ({ data }) => {
  try {
    if (answer) return postMessage(JSON.parse(answer(data)));
    answer = await load(data);
    postMessage({ ready: true });
  } catch (error) {
    // The last line of a Python traceback names the cause.
    postMessage({ crash: String(error).trim().split("\n").at(-1) });
  }
});
