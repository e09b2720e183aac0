import {
	mkdirSync,
	mkdtempSync,
	readdirSync,
	readFileSync,
	realpathSync,
	rmSync,
	writeFileSync,
} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import process from 'node:process';
import type {Files} from './case.js';

let root: string | undefined;

function makeRoot(): string {
	const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'rollscope-conformance-')));
	process.once('exit', () => {
		rmSync(folder, {recursive: true, force: true});
	});
	return folder;
}

/** An empty folder that lasts as long as this process. */
export function scratchFolder(): string {
	root ??= makeRoot();
	return mkdtempSync(root + path.sep);
}

export function writeProject(folder: string, files: Files): void {
	for (const [name, text] of Object.entries(files)) {
		const file = path.join(folder, name);
		mkdirSync(path.dirname(file), {recursive: true});
		writeFileSync(file, text);
	}
}

/** Everything under a folder, but for hidden files such as .git. */
export function readProject(folder: string): Files {
	const names = readdirSync(folder, {recursive: true, withFileTypes: true})
		.filter(entry => entry.isFile())
		.map(entry => path.relative(folder, path.join(entry.parentPath, entry.name)))
		.filter(name => !name.split(path.sep).some(part => part.startsWith('.')));
	return Object.fromEntries(
		names.map(name => [name, readFileSync(path.join(folder, name), 'utf8')]),
	);
}
