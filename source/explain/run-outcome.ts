import {printable} from '../base/printable.js';
import type {Decision} from '../engine/index.js';
import {hostStates, type StateCounts} from '../timeline/host-states.js';
import type {Moment} from '../timeline/moment.js';
import type {Timeline} from '../timeline/timeline.js';
import {explainDecision} from './decisions.js';
import {describeTrouble} from './step.js';
import {stopSentence} from './stops.js';
import {describeBatch, formatNumber, joinSentences, quote} from './words.js';

const describeStates = (counts: StateCounts): string =>
	hostStates
		.filter(state => counts[state] > 0)
		.map(state => `${formatNumber(counts[state])} ${state.replace('-', ' ')}`)
		.join(', ') || 'no host is in a rollout play';

export function describeOutcome(timeline: Timeline): string {
	const {counts, step} = timeline.at(Infinity);
	const {exitCode, stop, isExitCodeUnknown} = timeline.ending!;
	// A log alone does not show how many batches were still to come.
	const isTotalKnown = !timeline.source.log?.isAlone;
	const place = step && describeBatch(step.batch);
	const batch = place && !isTotalKnown ? `batch ${formatNumber(step.batch.number + 1)}` : place;
	const where = step ? ` in ${batch ? `${batch} of ` : ''}${quote(step.batch.play.name)}` : '';
	const logged: Partial<Record<string, string>> = {
		running: `The run is under way${where}`,
		cut: `The log ends${where}`,
	};
	const how = stop?.rule === 'logged' ? logged[stop.how] : undefined;
	const fate = how ?? `The run ${stop ? `stopped${where}` : 'ended'}`;
	const code = isExitCodeUnknown ? '' : ` with exit code ${exitCode}`;
	return printable(`${fate}${code}: ${describeStates(counts)}.`);
}

export function explainStop(timeline: Timeline): string | undefined {
	timeline.finish();
	const {stop} = timeline.ending!;
	if (!stop) {
		return undefined;
	}

	const ruled =
		stop.rule === 'logged' && stop.how === 'out-of-hosts'
			? timeline.steps.at(-1)
			: timeline.events.decisions.find(({decision}) => decision === stop)?.step;
	const before = ruled ? timeline.steps.slice(ruled.batch.firstStep, ruled.index + 1) : [];
	const spark = before.findLast(step => describeTrouble(step).length > 0);
	return joinSentences([
		...(spark ? describeTrouble(spark) : []),
		printable(stopSentence(stop, timeline.steps.at(-1))),
	]);
}

function isSurprise(decision: Decision): boolean {
	return (
		(decision.rule === 'budget' &&
			!decision.exceeded &&
			decision.failed + decision.deferred.length > 0) ||
		(decision.rule === 'batch-tally' && !decision.stops) ||
		(decision.rule === 'meta-declined' && decision.hosts.length > 1) ||
		decision.rule === 'keyword-ignored'
	);
}

/** Why the run went on, up to the moment, where one might expect a stop: the latest case of each kind. */
export function explainGoingOn({timeline, position}: Moment): string[] {
	const surprises = timeline.events.decisions.filter(
		({step, decision}) =>
			step.index < position &&
			isSurprise(decision) &&
			!step.decisions.some(({rule}) => rule === 'stop'),
	);
	const latest = new Map(
		surprises.map(ruling => [
			ruling.decision.rule === 'keyword-ignored' ? ruling.decision.keyword : ruling.decision.rule,
			ruling,
		]),
	);
	return [...latest.values()]
		.flatMap(({step, decision}) => explainDecision(decision, step) ?? [])
		.map(text => printable(text));
}
