// Bundles source/ into dist/, or into the folder given. One split bundle starts twice as fast as separate modules.
import {chmodSync, rmSync} from 'node:fs';
import process from 'node:process';
import {build} from 'esbuild';
import {fastInk} from './fast-ink/plugin.js';
import {leanMeow} from './lean-meow.js';
import {notices} from './notices.js';

const outdir = process.argv[2] ?? 'dist';

/** Ink imports this optional peer only under DEV=true. */
const withoutDevtools = {
	name: 'without-devtools',
	setup(bundler) {
		bundler.onResolve({filter: /^react-devtools-core$/}, ({path}) => ({path, namespace: 'empty'}));
		bundler.onLoad({filter: /.*/, namespace: 'empty'}, () => ({contents: 'export default {}'}));
	},
};

rmSync(outdir, {recursive: true, force: true});
await build({
	entryPoints: ['source/cli.ts'],
	outdir,
	bundle: true,
	splitting: true,
	format: 'esm',
	platform: 'node',
	target: 'node20',
	minifySyntax: true,
	minifyWhitespace: true,
	define: {'process.env.NODE_ENV': '"production"'},
	banner: {js: 'import {createRequire as createBundleRequire} from \'node:module\';const require=createBundleRequire(import.meta.url);'},
	// These are installed with rollscope, for their WebAssembly.
	external: ['harfbuzzjs', '@resvg/resvg-wasm'],
	plugins: [withoutDevtools, fastInk, leanMeow, notices],
	logLevel: 'warning',
});
chmodSync(`${outdir}/cli.js`, 0o755);
