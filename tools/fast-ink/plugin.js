import {readFile} from 'node:fs/promises';
import path from 'node:path';
import {fileURLToPath} from 'node:url';

const folder = path.dirname(fileURLToPath(import.meta.url));

/** Most of a frame goes to measuring and tokenizing text. This folder has a quick form of each. */
const replaced = ['string-width', '@alcalzone/ansi-tokenize'];

/** Loading these builds Unicode tables, and Ink calls them for no text that a full screen has. */
const deferred = ['slice-ansi', 'wrap-ansi', 'cli-truncate'];

const yoga = 'yoga-wasm-base64-esm.js';

const anyOf = names => new RegExp(`^(${names.join('|')})$`);
const isInk = file => /node_modules.ink.build/.test(file);

/**
 * Takes Ink's costliest work off the way to a frame, and fails the build if a newer Ink no longer
 * imports what it replaces. test/ui/terminal.test.js holds the output to that of plain Ink.
 */
export const fastInk = {
	name: 'fast-ink',
	setup(bundler) {
		const unapplied = new Set([...replaced, ...deferred, yoga]);

		bundler.onResolve({filter: anyOf(replaced)}, ({path: name, importer}) => {
			if (isInk(importer)) {
				unapplied.delete(name);
			}

			// The quick forms fall back on the libraries themselves.
			return path.dirname(importer) === folder
				? {path: fileURLToPath(import.meta.resolve(name))}
				: {path: path.join(folder, `${path.basename(name)}.js`)};
		});

		bundler.onResolve({filter: anyOf(deferred), namespace: 'file'}, request =>
			isInk(request.importer)
				? {path: request.path, namespace: 'deferred', pluginData: request.resolveDir}
				: undefined,
		);
		bundler.onLoad({filter: /./, namespace: 'deferred'}, ({path: name, pluginData}) => {
			unapplied.delete(name);
			return {
				contents: `export default (...inputs) => require('${name}').default(...inputs);`,
				resolveDir: pluginData,
			};
		});

		// Given `fetch`, Yoga reads its inline WebAssembly with it, which loads a whole HTTP client.
		bundler.onLoad({filter: new RegExp(`${yoga}$`)}, async ({path: file}) => {
			unapplied.delete(yoga);
			return {contents: `const fetch = undefined;\n${await readFile(file, 'utf8')}`};
		});

		bundler.onEnd(() => ({
			errors: [...unapplied].map(name => ({
				text: `Ink no longer imports ${name}, so tools/fast-ink must be brought up to date.`,
			})),
		}));
	},
};
