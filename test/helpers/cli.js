import {spawnSync} from 'node:child_process';
import {mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {onTestFinished} from 'vitest';

export const cliPath = path.resolve(process.env.ROLLSCOPE_CLI ?? 'dist/cli.js');

/** Ansible's settings on this machine must not reach the binary. */
export const cleanEnvironment = {
	...Object.fromEntries(
		Object.entries(process.env).filter(([name]) => !name.startsWith('ANSIBLE_')),
	),
	HOME: '/nonexistent',
};

/** Writes files, by relative name, into a folder that is removed when the test ends. */
export function temporaryProject(files = {}) {
	const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'rollscope-')));
	onTestFinished(() => {
		rmSync(folder, {recursive: true, force: true});
	});
	for (const [name, text] of Object.entries(files)) {
		mkdirSync(path.dirname(path.join(folder, name)), {recursive: true});
		writeFileSync(path.join(folder, name), text);
	}

	return folder;
}

/** Runs a script in bash, in which `rollscope` is the bundled binary. */
export function inShell(script, folder) {
	const lines = ['node=$1 cli=$2', 'rollscope() { "$node" "$cli" "$@"; }', script];
	const {status, stdout, stderr} = spawnSync(
		'bash',
		['-c', lines.join('\n'), 'bash', process.execPath, cliPath],
		{cwd: folder, encoding: 'utf8', maxBuffer: Infinity, env: cleanEnvironment},
	);
	return {exitCode: status, stdout, stderr};
}

/** Runs the bundled binary with no terminal, in `folder` or in a project made of `files`. */
export function rollscope(args, {files, folder = temporaryProject(files), ...options} = {}) {
	const {status, stdout, stderr} = spawnSync(process.execPath, [cliPath, ...args], {
		cwd: folder,
		encoding: 'utf8',
		maxBuffer: Infinity,
		env: cleanEnvironment,
		...options,
	});
	return {exitCode: status, stdout, stderr};
}
