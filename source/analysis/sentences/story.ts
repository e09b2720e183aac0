import type {Decision, Status} from '../../engine/steps.js';
import type {Host} from '../../project/project.js';
import {isTrouble} from '../chronicle.js';
import type {Moment} from '../moment.js';
import {outcomeOf, placeIn} from '../tallies.js';
import {resultClause} from './results.js';
import {capitalise, explainAside} from './rules.js';
import {decisionsToTell, describeTrouble, explainStep} from './step.js';
import {formatNumber, quote, say} from './words.js';

/** `position` is just after the step that it tells of. */
export type StoryLine = {readonly position: number; readonly text: string; readonly status?: Status};

/** A verb for the whole batch is told as it was. */
const narrow = (decision: Decision, host: Host): Decision => 'asked' in decision ? decision : {...decision, hosts: [host]};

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

		const decisions = decisionsToTell(step).flatMap(decision => {
			const isForAll = decision.rule === 'stop' || (isMember && (decision.rule === 'budget' || decision.rule === 'batch-tally'));
			return isForAll ? [decision] : (placeIn(decision.hosts, host) >= 0 ? [narrow(decision, host)] : []);
		});
		if (outcome !== undefined || decisions.length > 0) {
			const result = outcome && `${capitalise(resultClause(step, outcome, [host]))}.`;
			const trouble = isMember && decisions.length > 0 && !(outcome && isTrouble(outcome)) ? describeTrouble(timeline, step) : [];
			for (const text of explainStep(timeline, step, result ? [result, ...trouble] : trouble, decisions)) {
				tell(index + 1, text, result && text === say(timeline, result) ? outcome.status : undefined);
			}
		}

		if (moment.lossOf(host)?.step === step && moment.stateOf(host) === 'stranded') {
			tell(index + 1, `${host.name} is stranded.`);
		}
	}

	return lines;
}
