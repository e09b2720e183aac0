import {unwatchFile, watchFile} from 'node:fs';
import {InputError} from '../base/input-error.js';
import type {Scenario} from '../scenario/scenario.js';
import {notReloaded} from '../session/lesson/open.js';
import type {Event} from '../session/reduce.js';
import type {Store} from '../ui/store.js';

function readAgain({reread}: Scenario): Event {
	try {
		return {kind: 'scenario-saved', scenario: reread!()};
	} catch (error) {
		if (error instanceof InputError) {
			return {kind: 'message', text: notReloaded(error), isError: true};
		}

		throw error;
	}
}

/** Reloads a scenario whenever its file is saved. Gives the function that stops watching. */
export function watchScenario(store: Store, scenario: Scenario): () => void {
	const {path} = scenario.file;
	const onSave = () => {
		store.send(readAgain(scenario));
	};

	watchFile(path, {interval: 250}, onSave);
	return () => {
		unwatchFile(path, onSave);
	};
}
