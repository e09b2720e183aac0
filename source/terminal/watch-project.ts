import {statSync} from 'node:fs';
import {InputError} from '../base/input-error.js';
import {projectOf} from '../setup/setup.js';
import type {Event} from '../session/reduce.js';
import type {Session} from '../session/session.js';
import type {Store} from '../ui/store.js';

/** Polling sees every way that editors save, also by renaming, and on any file system. */
const interval = 250;

/** With more files than this, each look takes the next of them, so that it never holds up a key. */
const filesPerLook = 400;

function stampOf(path: string): string {
	try {
		const stats = statSync(path, {throwIfNoEntry: false});
		return `${stats?.mtimeMs} ${stats?.size} ${stats?.ino}`;
	} catch (error) {
		return String(error);
	}
}

function reload({timeline}: Session): Event {
	try {
		return {kind: 'reloaded', project: projectOf(timeline.setup)};
	} catch (error) {
		if (error instanceof InputError) {
			return {kind: 'broken', notice: error};
		}

		throw error;
	}
}

/** Reloads the project when one of its files is saved. Gives the function that stops it. */
export function watchProject(store: Store): () => void {
	const stamps = new Map<string, string>();
	let next = 0;
	const look = () => {
		const {session} = store.snapshot();
		const files = [
			...session.timeline.project.filesRead(),
			...(session.brokenSave?.at ? [session.brokenSave.at.file] : []),
		];
		next = next < files.length ? next : 0;
		let isChanged = false;
		for (const {path} of files.slice(next, (next += filesPerLook))) {
			const stamp = stampOf(path);
			isChanged ||= (stamps.get(path) ?? stamp) !== stamp;
			stamps.set(path, stamp);
		}

		if (isChanged) {
			store.send(reload(session));
		}
	};

	look();
	const timer = setInterval(look, interval);
	return () => {
		clearInterval(timer);
	};
}
