import {rmSync} from 'node:fs';
import {capture} from '../../source/commands/capture.js';
import type {Trial} from './case.js';
import type {Simulated} from './compare.js';
import {scratchFolder, writeFiles} from './folders.js';

/** `rollscope run --json` on a trial, in this process. The files are real, as they are for Ansible. */
export async function simulate({files, args}: Trial): Promise<Simulated> {
	const folder = scratchFolder();
	writeFiles(folder, files);
	const {exitCode, stdout, stderr} = await capture(['run', ...args, '--json'], {folder});
	rmSync(folder, {recursive: true});
	return {
		exitCode,
		message: stderr,
		report: stdout ? (JSON.parse(stdout) as Simulated['report']) : undefined,
	};
}
