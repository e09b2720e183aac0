import process from 'node:process';
import pty from '@lydell/node-pty';
import xterm from '@xterm/headless';
import {onTestFinished, vi} from 'vitest';
import {cleanEnvironment, cliPath} from './cli.js';

/** Runs a program, by default the bundled binary, in a real pseudo-terminal, and shows what a user would see. */
export function inTerminal(
	args,
	{folder, columns = 100, rows = 30, env = {}, program = [process.execPath, cliPath]},
) {
	const terminal = new xterm.Terminal({cols: columns, rows, allowProposedApi: true});
	const child = pty.spawn(program[0], [...program.slice(1), ...args], {
		cols: columns,
		rows,
		cwd: folder,
		env: {PATH: process.env.PATH, HOME: cleanEnvironment.HOME, TERM: 'xterm-256color', ...env},
	});
	let output = '';
	let hasExited = false;
	child.onData(data => {
		output += data;
		terminal.write(data);
	});
	const exit = new Promise(resolve => {
		child.onExit(({exitCode}) => {
			hasExited = true;
			terminal.write('', () => resolve(exitCode));
		});
	});
	onTestFinished(() => {
		if (!hasExited) {
			child.kill('SIGKILL');
		}
	});

	const text = () => {
		const {active} = terminal.buffer;
		return Array.from({length: active.length}, (_, row) =>
			active.getLine(row).translateToString(true),
		)
			.join('\n')
			.trimEnd();
	};

	return {
		terminal,
		child,
		exit,
		text,
		output: () => output,
		type: keys => child.write(keys),
		resize(newColumns, newRows) {
			terminal.resize(newColumns, newRows);
			child.resize(newColumns, newRows);
		},
		/** Resolves to the screen once it shows the text. */
		shows: async wanted =>
			vi.waitFor(
				() => {
					if (!text().includes(wanted)) {
						throw new Error(`The screen does not show "${wanted}":\n${text()}`);
					}

					return text();
				},
				{timeout: 30_000, interval: 20},
			),
	};
}
