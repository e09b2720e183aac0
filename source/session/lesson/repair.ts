import {InputError} from '../../base/input-error.js';
import {path} from '../../base/platform.js';
import {setupInFolder} from '../../scenario/course/repair.js';
import type {Scenario} from '../../scenario/scenario.js';
import {projectOf} from '../../setup/setup.js';
import {openTimeline, type Timeline} from '../../timeline/timeline.js';
import type {Binding} from '../binding.js';
import type {Session} from '../session.js';
import {sessionAt} from './lesson.js';
import type {Narration} from './narration.js';

/** The learner's copy of a repair challenge's playbook, where there is one. */
export const playbookToRepair = ({workFolder, setup}: Scenario): string | undefined =>
	workFolder && path.join(workFolder, setup.sources.playbooks[0]!);

/** The session on the learner's copy. While that does not load, it shows the original and why. */
export function openRepair({setup, workFolder, opening}: Scenario, previous?: Session): Session {
	const show = (timeline: Timeline) =>
		sessionAt({timeline, position: 0, view: opening.show ?? 'source'}, previous);
	if (workFolder === undefined) {
		return show(openTimeline(setup));
	}

	// The learner may rename the task that a fault is for, and must then be told so by the judge.
	const own = {...setupInFolder(setup, workFolder), faults: []};
	try {
		return show(openTimeline(own));
	} catch (error) {
		if (!(error instanceof InputError)) {
			throw error;
		}

		const original = projectOf({...own, sources: {...own.sources, files: setup.sources.files}});
		return {...show(openTimeline(own, original)), brokenSave: error};
	}
}

export function describeWorkFolder({lesson, timeline}: Session): Narration[] {
	const file = playbookToRepair(lesson!.scenario);
	const home = timeline.setup.sources.machine.homeFolder + path.sep;
	const name = file?.startsWith(home) ? `~${path.sep}${file.slice(home.length)}` : file;
	return name ? [{text: `Press \`e\`, or edit and save \`${name}\``}] : [];
}

export const editBinding: Binding = {
	label: 'e',
	help: 'open the playbook in your editor',
	actions: {e: session => ({...session, request: {kind: 'edit'}})},
	hint: {keys: 'e', text: 'edit', rank: 0},
	when: ({lesson}) => lesson!.scenario.workFolder !== undefined,
};
