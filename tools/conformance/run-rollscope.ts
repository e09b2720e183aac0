import {rmSync} from 'node:fs';
import {capture} from '../../source/commands/capture.js';
import type {Invocation} from './case.js';
import type {Simulated} from './compare.js';
import {scratchFolder, writeProject} from './folders.js';

/**
 * `rollscope run --json` on an invocation, in this process. The files are real, as they are for
 * Ansible.
 */
export async function runRollscope({files, args}: Invocation): Promise<Simulated> {
	const folder = scratchFolder();
	writeProject(folder, files);
	const {exitCode, stdout, stderr} = await capture(['run', ...args, '--json'], {folder});
	rmSync(folder, {recursive: true});
	return {
		exitCode,
		message: stderr,
		report: stdout ? (JSON.parse(stdout) as Simulated['report']) : undefined,
	};
}
