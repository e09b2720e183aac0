import {rmSync} from 'node:fs';
import path from 'node:path';
import {build} from 'esbuild';
import {defineConfig} from 'vitest/config';

const compiled = path.resolve('.compiled');
const quickWidth = path.resolve('tools/fast-ink/string-width.js');

/** Source measures text as it does in the bundle. Tests, and Ink, keep the library itself. */
const fileByFile = {
	name: 'file-by-file',
	setup(bundler) {
		bundler.onResolve({filter: /.*/}, ({kind, path: name}) =>
			kind === 'entry-point'
				? undefined
				: {path: name === 'string-width' ? quickWidth : name, external: true},
		);
	},
};

// Vitest makes every use of an import a lookup, which slows the engine down. So the source is
// compiled beforehand, and Node loads it by itself.
rmSync(compiled, {recursive: true, force: true});
await build({
	entryPoints: ['source/**/*.ts', 'source/**/*.tsx'],
	outdir: compiled,
	bundle: true,
	format: 'esm',
	platform: 'node',
	sourcemap: true,
	plugins: [fileByFile],
});

export default defineConfig({
	resolve: {alias: [{find: /^(\.\.\/)+source\//, replacement: `${compiled}/`}]},
	test: {
		include: ['test/**/*.test.js'],
		server: {deps: {external: [/\/\.compiled\//]}},
		isolate: false,
		maxWorkers: '100%',
		testTimeout: 60_000,
	},
});
