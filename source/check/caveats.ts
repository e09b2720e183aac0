import {suggestAnswers} from '../explain/hints.js';
import {explainHost} from '../explain/host.js';
import {describePairs} from '../explain/inputs.js';
import {explainStop} from '../explain/outcome.js';
import {joinSentences} from '../explain/words.js';
import type {Timeline} from '../timeline/timeline.js';

/** A reason why a sweep with no findings proves little. Later lines of `text` hold flags to paste. */
export type Caveat = {readonly kind: 'unhealthy' | 'no-drain'; readonly text: string};

function unhealthy(healthy: Timeline): Caveat[] {
	const {exitCode, stop} = healthy.ending!;
	const end = healthy.at(Infinity);
	const failure = [...healthy.events.hostFailures.values()]
		.flat()
		.find(({outcome, host}) => !outcome.fault && end.stateOf(host) === 'failed');
	if (exitCode === 0 || (!failure && stop?.rule !== 'error')) {
		return [];
	}

	const reason = failure ? explainHost(end, failure.host) : explainStop(healthy);
	const opening =
		`The run fails with no fault injected (exit code ${exitCode}), ` +
		'so the steps that it never reaches were not tried.';
	return [
		{
			kind: 'unhealthy',
			text: [joinSentences([opening, reason]), ...suggestAnswers(healthy)].join('\n'),
		},
	];
}

function noDrain(healthy: Timeline): Caveat[] {
	const {pairs, steps, fleet} = healthy;
	if (!pairs.hasDrain) {
		return [{kind: 'no-drain', text: describePairs(healthy)}];
	}

	const drains = steps.some(({outcomes}) =>
		outcomes.some(({effects}) =>
			effects?.some(({affects, direction}) => affects === 'serving' && direction === 'out'),
		),
	);
	const reason =
		fleet.length === 0
			? 'No host matches a rollout play'
			: 'No drain step runs on any host in this run';
	return drains ? [] : [{kind: 'no-drain', text: `${reason}, so none can be stranded.`}];
}

export const caveatsOf = (healthy: Timeline): Caveat[] => [
	...unhealthy(healthy),
	...noDrain(healthy),
];
