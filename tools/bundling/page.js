import {copyFileSync} from 'node:fs';
import path from 'node:path';
import {build} from 'esbuild';
import {notices} from './notices.js';

const inBrowser = {
	name: 'in-browser',
	setup(bundler) {
		const platform = path.resolve('source/page/worker/platform.ts');
		bundler.onResolve({filter: /^\..*\/platform\.js$/}, () => ({path: platform}));
	},
};

/** Builds the parts that `rollscope record` puts together as a page. */
export async function buildPage(folder) {
	const options = {
		bundle: true,
		minify: true,
		format: 'iife',
		target: 'es2022',
		logLevel: 'warning',
	};
	const part = (entry, name, more) =>
		build({
			...options,
			entryPoints: [`source/page/${entry}`],
			outfile: path.join(folder, name),
			...more,
		});
	await Promise.all([
		part('worker/main.ts', 'worker.js', {plugins: [inBrowser, notices], charset: 'utf8'}),
		part('window/main.ts', 'window.js'),
		part('page.css', 'page.css'),
	]);
	copyFileSync('source/page/page.html', path.join(folder, 'page.html'));
}
