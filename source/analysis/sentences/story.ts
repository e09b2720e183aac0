import type {Status} from '../../engine/steps.js';
import type {Host} from '../../project/project.js';
import type {Moment} from '../moment.js';
import {outcomeOf, placeIn} from '../tallies.js';
import {resultClause} from './results.js';
import {capitalise, explainAside, explainDecision} from './rules.js';
import {formatNumber, quote, say} from './words.js';

/** `position` is just after the step that it tells of. */
export type StoryLine = {readonly position: number; readonly text: string; readonly status?: Status};

/** All that befell a host up to the moment, with the rules that decided it. */
export function hostStory(moment: Moment, host: Host): StoryLine[] {
	const {timeline} = moment;
	const lines: StoryLine[] = [];
	const tell = (position: number, text?: string, status?: Status) => {
		if (text) {
			lines.push({position, text: say(timeline, text), status});
		}
	};

	for (const decision of timeline.simulation.opening.filter(({hosts}) => hosts.includes(host))) {
		tell(0, explainAside({...decision, hosts: [host]}));
	}

	for (let index = 0; index < moment.position; index++) {
		const step = timeline.steps[index]!;
		const {batch} = step;
		const isMember = batch.hosts.length > 0 && placeIn(batch.hosts, host) >= 0;
		const outcome = isMember && step.kind !== 'meta' ? outcomeOf(step, host) : undefined;
		if (isMember && index === batch.firstStep) {
			const total = batch.play.batches.length;
			tell(index + 1, `${quote(batch.play.name)} starts${total > 1 ? ` batch ${formatNumber(batch.number + 1)} of ${formatNumber(total)}` : ''}.`);
		}

		if (outcome) {
			tell(index + 1, `${capitalise(resultClause(step, outcome, [host]))}.`, outcome.status);
		}

		for (const decision of step.decisions) {
			const isForAll = decision.rule === 'stop' || (isMember && (decision.rule === 'budget' || decision.rule === 'batch-tally'));
			const text = isForAll ? explainDecision(decision, step) : (placeIn(decision.hosts, host) >= 0 ? explainDecision({...decision, hosts: [host]}, step) : undefined);
			const isIdle = decision.rule === 'budget' && decision.failed + decision.deferred.length === 0;
			tell(index + 1, isIdle ? undefined : text);
		}
	}

	return lines;
}
