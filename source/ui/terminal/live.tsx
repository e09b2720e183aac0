import process from 'node:process';
import {render} from 'ink';
import {exitCodes} from '../../base/input-error.js';
import type {Request, Session} from '../../session/session.js';
import {App} from '../app.js';
import {Store} from '../store.js';
import {chooseTheme, type ThemeOptions} from '../theme.js';
import {Terminal} from './terminal.js';
import {watchProject} from './watch.js';

export type ScreenOptions = ThemeOptions & {readonly screenReader?: boolean};

/** As a shell reports a process that the signal ended. */
const interrupted = 130;
const signalCodes = {SIGINT: interrupted, SIGHUP: 129, SIGTERM: exitCodes.killed} as const;

/** Shows a session on the terminal until the user leaves, and gives the terminal back as it was, whatever happens. */
export async function showLive(opening: Session, options: ScreenOptions): Promise<{session: Session; exitCode: number}> {
	const {stdin, stdout, env} = process;
	const isScreenReaderEnabled = options.screenReader === true || env.INK_SCREEN_READER === 'true';
	const terminal = new Terminal(stdout, isScreenReaderEnabled);
	const theme = chooseTheme(options, env);
	const displayNow = () => ({columns: terminal.columns, rows: terminal.rows, theme});
	let exitCode = 0;

	const leave = (code: number) => {
		exitCode = code;
		terminal.close();
		ink.unmount();
	};

	const redraw = () => {
		terminal.forget();
		store.show({display: displayNow()});
	};

	const services: Record<Request['kind'], () => void> = {
		quit: () => leave(exitCodes.ok),
		interrupt: () => leave(interrupted),
		redraw,
		suspend() {
			terminal.close();
			stdin.setRawMode(false);
			// The whole job stops, as it would outside raw mode. This call returns once the job goes on.
			process.kill(0, 'SIGTSTP');
			stdin.setRawMode(true);
			terminal.open();
			redraw();
		},
	};

	const store = new Store(opening, displayNow(), request => services[request.kind]());
	const signalHandlers = Object.entries(signalCodes).map(([signal, code]) => [signal, () => leave(code)] as const);
	terminal.open();
	const ink = render(<App store={store}/>, {
		// In debug mode Ink hands over each whole frame at once, which is what `Terminal` takes.
		stdout: terminal as unknown as NodeJS.WriteStream, debug: true, exitOnCtrlC: false, patchConsole: false, isScreenReaderEnabled,
	});
	const stopWatching = watchProject(store);
	stdout.on('resize', redraw);
	for (const [signal, handler] of signalHandlers) {
		process.on(signal, handler);
	}

	try {
		await ink.waitUntilExit();
	} finally {
		terminal.close();
		stopWatching();
		stdout.off('resize', redraw);
		for (const [signal, handler] of signalHandlers) {
			process.off(signal, handler);
		}
	}

	return {session: store.snapshot().session, exitCode};
}
