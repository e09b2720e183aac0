import process from 'node:process';
import {render} from 'ink';
import type {ReactNode} from 'react';
import {exitCodes} from '../base/input-error.js';
import type {Display} from '../ui/display.js';
import {chooseTheme, type ThemeOptions} from '../ui/theme.js';
import {Terminal} from './terminal.js';

export type ScreenOptions = ThemeOptions & {
	readonly screenReader?: boolean;
	/** Where keys come from, if standard input is taken by a pipe. */
	readonly keys?: NodeJS.ReadStream;
};

/** What a program on the screen can do with the terminal. */
export type Controls = {
	display(): Display;
	leave(exitCode: number): void;
	suspend(): void;
	redraw(): void;
};

/** `onRedraw` is called when the terminal has changed size or lost its picture. */
export type InkProgram = {readonly tree: ReactNode; readonly onRedraw: (display: Display) => void};

/** As a shell reports a process that the signal ended. */
export const signalCodes = {SIGHUP: 129, SIGINT: 130, SIGTERM: exitCodes.killed} as const;

/**
Runs an Ink tree on the alternate screen, and restores the terminal whatever happens. Resolves to
the exit code.
*/
export async function withTerminal(
	options: ScreenOptions,
	start: (controls: Controls) => InkProgram,
): Promise<number> {
	const {stdout, env} = process;
	const stdin = options.keys ?? process.stdin;
	const isScreenReaderEnabled = options.screenReader === true || env.INK_SCREEN_READER === 'true';
	const terminal = new Terminal(stdout, isScreenReaderEnabled);
	const theme = chooseTheme(options, env);
	let exitCode: number = exitCodes.ok;
	const controls: Controls = {
		display: () => ({columns: terminal.columns, rows: terminal.rows, theme}),
		leave(code) {
			exitCode = code;
			terminal.close();
			ink.unmount();
		},
		suspend() {
			terminal.close();
			stdin.setRawMode(false);
			// The whole job stops, as it would outside raw mode. This call returns once the job goes on.
			process.kill(0, 'SIGTSTP');
			stdin.setRawMode(true);
			terminal.open();
			controls.redraw();
		},
		redraw() {
			terminal.forget();
			program.onRedraw(controls.display());
		},
	};

	const program = start(controls);
	const listeners = [
		[stdout, 'resize', controls.redraw],
		...Object.entries(signalCodes).map(
			([signal, code]) => [process, signal, controls.leave.bind(controls, code)] as const,
		),
	] as const satisfies ReadonlyArray<readonly [NodeJS.EventEmitter, string, () => void]>;
	// Keys typed from now on are not echoed over the first frame.
	stdin.setRawMode(true);
	terminal.open();
	const ink = render(program.tree, {
		// In debug mode Ink hands over each whole frame at once, which is what `Terminal` takes.
		stdout: terminal as unknown as NodeJS.WriteStream,
		stdin,
		debug: true,
		exitOnCtrlC: false,
		patchConsole: false,
		isScreenReaderEnabled,
	});
	for (const [emitter, event, listener] of listeners) {
		(emitter as NodeJS.EventEmitter).on(event, listener);
	}

	try {
		await ink.waitUntilExit();
		return exitCode;
	} finally {
		terminal.close();
		for (const [emitter, event, listener] of listeners) {
			(emitter as NodeJS.EventEmitter).off(event, listener);
		}
	}
}
