// Runs compiling.py under Pyodide, on the folder that is named.
import { pathToFileURL } from "node:url";

const folder = process.argv[2];
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`).href);
const pyodide = await loadPyodide({ indexURL: `${folder}/`, env: { SYMPY_GROUND_TYPES: "python" } });
pyodide.mountNodeFS("/work", folder);
pyodide.runPython("import runpy; runpy.run_path('/work/compiling.py', run_name='__main__')");
