import {readFile} from 'node:fs/promises';
import path from 'node:path';
import {fileURLToPath} from 'node:url';

const folder = path.dirname(fileURLToPath(import.meta.url));

/** Ink wraps and cuts only text that is given to it as such, which a full screen has none of. */
const loadedWhenCalled = name =>
	`export default (...inputs) => require(${JSON.stringify(name)}).default(...inputs);`;

/** Takes Ink's costliest work off the way to a frame. test/ui/terminal.test.js holds the output to that of plain Ink. */
export const fastInk = {
	name: 'fast-ink',
	setup(bundler) {
		// Most of a frame goes to measuring and tokenizing text.
		bundler.onResolve(
			{filter: /^(string-width|@alcalzone\/ansi-tokenize)$/},
			({path: name, importer}) => ({
				path:
					path.dirname(importer) === folder
						? fileURLToPath(import.meta.resolve(name))
						: path.join(folder, `${path.basename(name)}.js`),
			}),
		);

		// Loading these builds Unicode tables.
		bundler.onResolve(
			{filter: /^(slice-ansi|wrap-ansi|cli-truncate)$/, namespace: 'file'},
			({path: name, importer, resolveDir}) =>
				/node_modules.ink.build/.test(importer)
					? {path: name, namespace: 'deferred', pluginData: resolveDir}
					: undefined,
		);
		bundler.onLoad({filter: /./, namespace: 'deferred'}, ({path: name, pluginData}) => ({
			contents: loadedWhenCalled(name),
			resolveDir: pluginData,
		}));

		// Given `fetch`, Yoga reads its own inline WebAssembly with it, which loads a whole HTTP client.
		bundler.onLoad({filter: /yoga-wasm-base64-esm\.js$/}, async ({path: file}) => ({
			contents: `const fetch = undefined;\n${await readFile(file, 'utf8')}`,
		}));
	},
};
