import path from 'node:path';
import {fileURLToPath} from 'node:url';

const folder = path.dirname(fileURLToPath(import.meta.url));

/** Ink spends most of a frame measuring and tokenizing text. This puts fast paths in front of the two libraries that do it. */
export const fastInk = {
	name: 'fast-ink',
	setup(bundler) {
		bundler.onResolve({filter: /^(string-width|@alcalzone\/ansi-tokenize)$/}, ({path: name, importer}) =>
			path.dirname(importer) === folder ? undefined : {path: path.join(folder, `${path.basename(name)}.js`)});
	},
};
