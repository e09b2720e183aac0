// Bundles source/ into dist/, or into the folder given.
import {chmodSync, copyFileSync, rmSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {build} from 'esbuild';
import {asScript} from './bundling/as-script.js';
import {buildBytecodeCaches} from './bundling/bytecode.js';
import {notices} from './bundling/notices.js';
import {buildPage} from './bundling/page.js';
import {fastInk} from './fast-ink/plugin.js';

const folder = path.resolve(process.argv[2] ?? 'dist');
const launcher = path.join(folder, 'cli.js');

/** Ink imports these only under DEV=true. */
const withoutDevtools = {
	name: 'without-devtools',
	setup(bundler) {
		bundler.onResolve({filter: /^(react-devtools-core|ws)$/}, ({path}) => ({
			path,
			namespace: 'empty',
		}));
		bundler.onLoad({filter: /.*/, namespace: 'empty'}, () => ({contents: 'export default {}'}));
	},
};

rmSync(folder, {recursive: true, force: true});
await build({
	entryPoints: ['source/cli.ts'],
	outfile: path.join(folder, 'program.js'),
	bundle: true,
	format: 'esm',
	platform: 'node',
	target: 'node20',
	minifySyntax: true,
	minifyWhitespace: true,
	define: {'process.env.NODE_ENV': '"production"'},
	plugins: [asScript, withoutDevtools, fastInk, notices],
	logLevel: 'warning',
});
await build({
	entryPoints: ['source/supervise.ts'],
	outdir: folder,
	define: {'import.meta.url': '__filename'},
	bundle: true,
	platform: 'node',
	target: 'node20',
	logLevel: 'warning',
});
copyFileSync('tools/bundling/launcher.cjs', launcher);
chmodSync(launcher, 0o755);
await buildPage(path.join(folder, 'page'));
buildBytecodeCaches(launcher);
