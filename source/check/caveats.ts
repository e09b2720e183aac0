import {suggestAnswers} from '../explain/hints.js';
import {explainHost} from '../explain/host.js';
import {describePairs} from '../explain/inputs.js';
import {explainStop} from '../explain/run-outcome.js';
import {printable} from '../base/printable.js';
import {joinSentences, listNames} from '../explain/words.js';
import type {Timeline} from '../timeline/timeline.js';
import {ownFailureOf} from './rule-parts/host-failures.js';
import type {Sweep} from './sweep/sweep.js';

/** A reason why a sweep with no findings proves little. */
export type Caveat = {
	readonly kind: 'nothing-tried' | 'unhealthy' | 'no-drain' | 'assumed';
	/** Any lines after the first hold flags to paste. */
	readonly text: string;
};

function unhealthy(healthy: Timeline): Caveat[] {
	const {exitCode, stop} = healthy.ending!;
	const end = healthy.at(Infinity);
	const failure = ownFailureOf(healthy);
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

/** With a mistyped inventory, a play on localhost still runs. That is no check of the rollout. */
function nothingTried({healthy, trials}: Sweep): Caveat[] {
	const {pairs, project, source, plays} = healthy;
	const lacksHosts =
		source.inventory.hosts.length === 0 && plays.some(({hosts}) => hosts.length === 0);
	const isRolloutTried = trials.some(({step}) => pairs.isRollout(step.batch.play.play));
	if (isRolloutTried && !lacksHosts) {
		return [];
	}

	const patterns = plays.filter(({play}) => pairs.isRollout(play)).map(({pattern}) => pattern);
	const reasons: Array<[boolean, string]> = [
		[lacksHosts, 'the inventory has no hosts. Check the path given to -i'],
		[project.plays.length === 0, 'the playbook has no plays'],
		[healthy.fleet.length === 0, `no host matches ${listNames([...new Set(patterns)])}`],
		[true, 'none of its tasks runs on any host. Check the tags and the conditions'],
	];
	const [, reason] = reasons.find(([applies]) => applies)!;
	return [{kind: 'nothing-tried', text: printable(`No fault was tried in a rollout: ${reason}.`)}];
}

export function caveatsOf(sweep: Sweep, unturned: readonly string[]): Caveat[] {
	const failing = unhealthy(sweep.healthy);
	const untried = failing.length > 0 ? [] : nothingTried(sweep);
	const guesses = unturned.map((guess): Caveat => ({kind: 'assumed', text: `Guessed at ${guess}`}));
	return [...(untried.length > 0 ? untried : [...failing, ...noDrain(sweep.healthy)]), ...guesses];
}
