import {readFile} from 'node:fs/promises';

/**
meow builds a package.json normaliser and imports child_process as it loads, which is a tenth of a small `run`.
Only its `pkg` getter needs them, and rollscope never reads that.
*/
export const leanMeow = {
	name: 'lean-meow',
	setup(bundler) {
		bundler.onLoad({filter: /meow[/\\]build[/\\]dependencies\.js$/}, async ({path}) => {
			const source = await readFile(path, 'utf8');
			return {
				contents: source
					.replace('var normalizeExports = requireNormalize();', 'var normalizeExports = () => {};')
					.replace(
						/import { execFile } from 'node:child_process';([^]*)^promisify\(execFile\);/m,
						'$1',
					),
			};
		});
	},
};
