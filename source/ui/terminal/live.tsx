import {exitCodes} from '../../base/input-error.js';
import type {Request, Session} from '../../session/session.js';
import {App} from '../app.js';
import {Store} from '../store.js';
import {watchProject} from './watch.js';
import {
	signalCodes, withTerminal, type Controls, type ScreenOptions,
} from './with-terminal.js';

/** Does what the reducer asks for and cannot do itself. */
function serve(request: Request, controls: Controls): void {
	switch (request.kind) {
		case 'quit':
		case 'interrupt': {
			controls.leave(request.kind === 'quit' ? exitCodes.ok : signalCodes.SIGINT);
			break;
		}

		case 'suspend':
		case 'redraw': {
			controls[request.kind]();
			break;
		}
	}
}

/** Shows a session on the terminal until the user leaves, and follows its files as they are saved. */
export async function showLive(opening: Session, options: ScreenOptions): Promise<{session: Session; exitCode: number}> {
	let store: Store | undefined;
	let stopWatching: (() => void) | undefined;
	try {
		const exitCode = await withTerminal(options, controls => {
			store = new Store(opening, controls.display(), request => {
				serve(request, controls);
			});
			stopWatching = watchProject(store);
			return {tree: <App store={store}/>, onRedraw: display => store?.show({display})};
		});
		return {session: store!.snapshot().session, exitCode};
	} finally {
		stopWatching?.();
	}
}
