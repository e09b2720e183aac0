import {unwatchFile, watchFile} from 'node:fs';
import {noticeInBrief} from '../explain/notice.js';
import {InputError} from '../base/input-error.js';
import {inScenario} from '../scenario/relocate.js';
import type {Scenario} from '../scenario/scenario.js';
import {openScenario, resumeIn} from '../session/lesson/open.js';
import {withError, withMessage, type Update} from '../session/session.js';
import type {Store} from '../ui/store.js';

function updateFrom({reread}: Scenario): Update {
	try {
		const scenario = reread!();
		const fresh = inScenario(scenario.file, () => openScenario(scenario));
		return session => withMessage(resumeIn(fresh, session), 'Reloaded.');
	} catch (error) {
		if (error instanceof InputError) {
			return session => withError(session, `Not reloaded. ${noticeInBrief(error)}`);
		}

		throw error;
	}
}

/** Shows an author each save of the scenario, at the beat that is on screen. Gives the function that stops it. */
export function watchScenario(store: Store, scenario: Scenario): () => void {
	const {path} = scenario.file;
	const onSave = () => {
		store.send({kind: 'answer', update: updateFrom(scenario)});
	};

	watchFile(path, {interval: 250}, onSave);
	return () => {
		unwatchFile(path, onSave);
	};
}
