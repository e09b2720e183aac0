import {printable} from '../base/printable.js';
import type {Decision, Status, Step} from '../engine/index.js';
import type {Host} from '../project/project.js';
import {isTrouble} from '../timeline/event-index.js';
import type {Moment} from '../timeline/moment.js';
import {outcomeOf, placeIn} from '../timeline/step-counts.js';
import {resultClause} from './task-results.js';
import {explainWithoutStep} from './decisions.js';
import {decisionsToTell, describeTrouble, explainStep} from './step.js';
import {capitalise, describeBatch, quote} from './words.js';

/** One line of a host's history. `position` is just after the step that it describes. */
export type HistoryLine = {
	readonly position: number;
	readonly text: string;
	readonly status?: Status;
};

/**
 * The step's decisions that bear on the host, narrowed to it. Those about the whole batch stay as
 * they are.
 */
function decisionsOn(host: Host, step: Step, isMember: boolean): Decision[] {
	return decisionsToTell(step).flatMap((decision): Decision[] => {
		if (
			decision.rule === 'stop' ||
			(isMember && (decision.rule === 'budget' || decision.rule === 'batch-tally'))
		) {
			return [decision];
		}

		return placeIn(decision.hosts, host) === -1
			? []
			: ['asked' in decision ? decision : {...decision, hosts: [host]}];
	});
}

function stepLines(step: Step, host: Host, isMember: boolean): HistoryLine[] {
	const outcome = isMember && step.kind !== 'meta' ? outcomeOf(step, host) : undefined;
	const decisions = decisionsOn(host, step, isMember);
	const own = outcome ? [printable(`${capitalise(resultClause(step, outcome, [host]))}.`)] : [];
	const others =
		isMember && decisions.length > 0 && !(outcome && isTrouble(outcome))
			? describeTrouble(step)
			: [];
	const place = describeBatch(step.batch);
	const start =
		isMember && step.index === step.batch.firstStep
			? [printable(`${quote(step.batch.play.name)} starts${place ? ` ${place}` : ''}.`)]
			: [];
	return [...start, ...explainStep(step, [...own, ...others], decisions)].map(text => ({
		position: step.index + 1,
		text,
		status: text === own[0] ? outcome?.status : undefined,
	}));
}

/** All that has happened to a host up to the moment, with the rules that decided it. */
export function hostHistory(moment: Moment, host: Host): HistoryLine[] {
	const {timeline} = moment;
	const strandedAt =
		moment.stateOf(host) === 'stranded' ? moment.strandingOf(host)?.step : undefined;
	const lines: HistoryLine[] = timeline.source.opening
		.flatMap(decision =>
			decision.hosts.includes(host) ? (explainWithoutStep({...decision, hosts: [host]}) ?? []) : [],
		)
		.map(text => ({position: 0, text: printable(text)}));
	for (let index = 0; index < moment.position; index++) {
		const step = timeline.steps[index]!;
		const isMember = placeIn(step.batch.hosts, host) !== -1;
		if (isMember || step.decisions.length > 0) {
			lines.push(...stepLines(step, host, isMember));
		}

		if (step === strandedAt) {
			lines.push({position: index + 1, text: printable(`${host.name} is stranded.`)});
		}
	}

	return lines;
}
