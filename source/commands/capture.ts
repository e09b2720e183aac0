import type {Machine} from '../base/machine.js';
import {neutralMachine} from '../disk/this-machine.js';
import type {CommandContext} from './context.js';
import {main} from './main.js';

export type Captured = {
	readonly exitCode: number;
	readonly stdout: string;
	readonly stderr: string;
};

/** Runs a command line inside this process, with no terminal, and keeps what it prints. */
export async function capture(
	argv: readonly string[],
	place: Pick<CommandContext, 'folder' | 'files'> & {readonly machine?: Partial<Machine>},
): Promise<Captured> {
	let stdout = '';
	let stderr = '';
	const exitCode = await main(argv, {
		...place,
		machine: {...neutralMachine(place.folder), ...place.machine},
		isInteractive: false,
		hasColour: false,
		async print(pieces) {
			stdout += [...pieces].join('');
		},
		warn(text) {
			stderr += `${text}\n`;
		},
	});
	return {exitCode, stdout, stderr};
}
